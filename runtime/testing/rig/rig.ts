import { Console } from "node:console";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Writable } from "node:stream";
import { sql } from "kysely";
import { ToolError } from "../../base/tool-error.js";
import { Refusal } from "../../command-line/program.js";
import type { Ports } from "../../core/ports.js";
import { STAGES, type Stages } from "../../core/stages.js";
import type { ServerDefinition } from "../../definition/server.js";
import { siteOf } from "../../definition/site.js";
import { checkSources } from "../../host/check-sources.js";
import { readConfig } from "../../host/config.js";
import type { Host } from "../../host/host.js";
import { openHost } from "../../host/open-host.js";
import { ROW_GUARDS, type RowGuards } from "../../records/row-guards.js";
import { nameHint } from "../../schema/name-hint.js";
import type { Values } from "../../schema/schema.js";
import { own } from "../../schema/schema.js";
import type { RequestGuards } from "../../services/request-guards.js";
import { REQUEST_GUARDS } from "../../services/request-guards.js";
import { migrate } from "../../store/migrations/migrate.js";
import type { Store } from "../../store/store.js";
import type { ByName } from "../oracle/fields.js";
import type { Tested } from "../tested.js";
import { Canaries } from "./canaries.js";
import { FakeProvider } from "./fake-provider.js";
import { FakeService } from "./fake-service.js";
import { Owner } from "./owner.js";
import { plantRows } from "./plant-rows.js";
import { RawTables } from "./raw-tables.js";
import type { RawRow } from "./rows.js";
import { dropEverything, requireEmpty } from "./scratch-database.js";
import type { ScratchSource } from "./scratch-source.js";
import { openScratch } from "./scratch-source.js";
import { fakeServices, noFetch } from "./services.js";
import { type Controls, standIn, watched } from "./stand-in.js";
import { Wires } from "./wires.js";

/** What makes a faulty server of a sound one. */
export interface Damage {
  readonly stages?: Partial<Stages>;
  readonly rowGuards?: Partial<RowGuards>;
  readonly requestGuards?: Partial<RequestGuards>;
  ports?(sound: Ports): Partial<Ports>;
  /** Gives the parts that a faulty generator would have made otherwise. */
  generated?(server: ServerDefinition): Partial<ServerDefinition>;
  tamper?(host: Host): void;
}

export interface RigOptions {
  readonly seed: number;
  /** The URL of an empty database. Without one, the store is embedded. */
  readonly database?: string;
  /** For some sources, the URL of an empty database that stands in for it. */
  readonly sources?: ByName<string>;
  readonly damage?: Damage;
}

class Clock {
  #time = Date.parse("2026-01-01T00:00:00Z");

  readonly now = (): Date => new Date(this.#time);

  advance(ms: number): void {
    this.#time += ms;
  }
}

/** The real server on scratch data, with a clock, an owner and a log of the suite's own. */
export class Rig {
  readonly clock: Clock = new Clock();
  readonly canaries: Canaries = new Canaries();
  readonly provider: FakeProvider = new FakeProvider(this.clock.now);
  readonly controls: Controls = {};
  /** What the server has logged since this was last emptied. */
  readonly log: string[] = [];
  readonly #cleanUps: (() => unknown)[] = [];
  host!: Host;
  owner!: Owner;
  wires!: Wires;
  tables!: RawTables;
  service!: FakeService;
  /** The settings that the suite has made up. */
  config: Readonly<Values> = {};
  planted: readonly RawRow[] = [];
  configSecrets: readonly string[] = [];

  private constructor(readonly tested: Tested) {}

  static async open(tested: Tested, options: RigOptions): Promise<Rig> {
    const rig = new Rig(tested);
    await rig.#open(options).catch(async (error) => {
      await rig.close();
      throw error;
    });
    return rig;
  }

  async close(): Promise<void> {
    for (const cleanUp of this.#cleanUps.splice(0).reverse()) await cleanUp();
  }

  async #open({ seed, database, sources = {}, damage = {} }: RigOptions): Promise<void> {
    const generated = { ...this.tested.server, ...damage.generated?.(this.tested.server) };
    const records = generated.records.map((record) => {
      const { table } = this.tested.records.find(({ name }) => name === record.name) ?? {};
      return table && record.table?.schema !== table.schema
        ? { ...record, table: { ...record.table, schema: undefined, name: table.name } }
        : record;
    });
    const server = standIn({ ...generated, records }, this.controls);
    const { secrets, ...services } = fakeServices(this.tested, this.canaries);
    const site = siteOf(server.catalogue, { data: mkdtempSync(join(tmpdir(), "toolwright-")), database });
    this.configSecrets = secrets;
    this.config = readConfig(server, services.env).values;
    this.service = new FakeService(this.tested, this.canaries, services.fetch);
    // What a handler prints is part of a served process's log.
    const printed = new Writable({
      write: (chunk, _, done) => {
        this.log.push(String(chunk).trimEnd());
        done();
      },
    });
    const real = { console, fetch };
    Object.assign(globalThis, { console: new Console(printed), fetch: noFetch });
    this.#cleanUps.push(() => {
      Object.assign(globalThis, real);
      rmSync(site.data, { recursive: true, force: true });
    });

    const prepare = async (store: Store): Promise<void> => {
      // Whether a write outlives a power cut is not in question here, and waiting for the disk is most of its time.
      await (database ? requireEmpty(store) : sql`pragma synchronous = off`.execute(store.writer));
      await migrate(store, server, { site });
    };
    const scratches = new Map<string, ScratchSource>();
    const stray = Object.keys(sources).find((name) => !own(this.tested.sources, name));
    if (stray !== undefined)
      throw new Refusal(`The spec has no source ${stray}; ${nameHint(stray, Object.keys(this.tested.sources))}.`);
    for (const name of Object.keys(this.tested.sources)) {
      const scratch = await openScratch(this.tested, name, site.data, own(sources, name));
      scratches.set(name, scratch);
      this.#cleanUps.push(scratch.clear);
    }
    const host = await openHost(server, site, prepare, {
      redirect: (name) => (scratches.get(name) as ScratchSource).open,
      env: services.env,
      fetch: this.service.fetch,
      requestGuards: { ...REQUEST_GUARDS, ...damage.requestGuards },
      stages: watched({ ...STAGES, ...damage.stages }, this.controls, this.service),
      ports: damage.ports,
      rowGuards: { ...ROW_GUARDS, ...damage.rowGuards },
      log: (_, message) => void this.log.push(message),
      now: this.clock.now,
      approvalWaitMs: 0,
    });
    this.host = host;
    if (server.policy.oauth) host.callers.provider = this.provider.verifier(host.log);
    this.owner = new Owner(host, this.tested, this.controls);
    this.wires = new Wires(host);
    this.tables = new RawTables(host, this.tested, scratches);
    this.#cleanUps.push(
      () => host.close(),
      () => this.tables.close(),
      () => database && dropEverything(host.store),
      () => this.wires.close(),
    );
    await checkSources(host).catch((error) => {
      const advice = "\nThe suite makes only the tables of records. For any other, give its source a testSchema.";
      throw error instanceof ToolError
        ? new Refusal(error.message + (/no such table|not exist|n't exist/.test(error.message) ? advice : ""))
        : error;
    });
    await this.owner.addAccounts();
    this.planted = await plantRows(this, seed);
    damage.tamper?.(host);
  }
}
