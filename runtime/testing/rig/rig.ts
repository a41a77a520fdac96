import { Console } from "node:console";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Writable } from "node:stream";
import { sql } from "kysely";
import { GUARDS, type Guards } from "../../guards/guards.js";
import type { Host } from "../../host/host.js";
import { openHost } from "../../host/open-host.js";
import { siteOf } from "../../host/site.js";
import { migrate } from "../../store/migrations/migrate.js";
import type { Store } from "../../store/store.js";
import type { Tested } from "../tested.js";
import { Callers } from "./callers.js";
import { Canaries } from "./canaries.js";
import { plantRows } from "./plant-rows.js";
import type { Row } from "./rows.js";
import { dropEverything, requireEmpty } from "./scratch-database.js";
import { fakeServices, noFetch } from "./services.js";
import { type Controls, standIn } from "./stand-in.js";
import { Wires } from "./wires.js";

export interface RigOptions {
  readonly seed: number;
  /** The URL of an empty database. Without one, the store is embedded. */
  readonly database?: string;
  /** Take the place of the real ones, to make a faulty server. */
  readonly guards?: Partial<Guards>;
}

class Clock {
  #time = Date.parse("2026-01-01T00:00:00Z");

  readonly now = (): Date => new Date(this.#time);

  advance(ms: number): void {
    this.#time += ms;
  }
}

/** The real server on scratch data, with a clock, callers and a log of the kit's own. */
export class Rig {
  readonly tested: Tested;
  readonly clock: Clock = new Clock();
  readonly canaries: Canaries = new Canaries();
  readonly controls: Controls = {};
  /** What the server has logged since this was last emptied. */
  readonly log: string[] = [];
  readonly #cleanUps: (() => unknown)[] = [];
  host!: Host;
  callers!: Callers;
  wires!: Wires;
  planted: readonly Row[] = [];
  configSecrets: readonly string[] = [];

  private constructor(tested: Tested) {
    this.tested = tested;
  }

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

  async #open({ seed, database, guards }: RigOptions): Promise<void> {
    const server = standIn(this.tested, this.controls);
    const { secrets, ...services } = fakeServices(server, this.canaries);
    const site = siteOf(server.catalogue, { data: mkdtempSync(join(tmpdir(), "toolwright-")), database });
    this.configSecrets = secrets;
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
    const host = await openHost(server, site, prepare, {
      ...services,
      guards: { ...GUARDS, ...guards },
      log: (_, message) => void this.log.push(message),
      now: this.clock.now,
      approvalWaitMs: 0,
    });
    this.host = host;
    this.callers = new Callers(host, this.tested, this.controls);
    this.wires = new Wires(host);
    this.#cleanUps.push(
      () => host.vault.close(),
      () => database && dropEverything(host.store),
      () => this.wires.close(),
    );
    await this.callers.addAccounts();
    this.planted = await plantRows(this, seed);
  }
}
