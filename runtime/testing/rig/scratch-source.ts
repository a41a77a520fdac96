import { readFileSync } from "node:fs";
import { join } from "node:path";
import type Sqlite from "better-sqlite3";
import { decodeBuffer } from "encoding-sniffer";
import { sql } from "kysely";
import { Refusal } from "../../command-line/program.js";
import type { FoundTable } from "../../sources/catalogue.js";
import { fullName } from "../../sources/catalogue.js";
import type { Kind } from "../../sources/kind.js";
import { KINDS } from "../../sources/kind.js";
import type { OpenLink } from "../../sources/link-pool.js";
import { SourceFailure } from "../../sources/session.js";
import { Source } from "../../sources/source.js";
import { openerAt } from "../../sources/sources.js";
import { linkTo, pathOf } from "../../sources/sqlite/link.js";
import { withSettledTls } from "../../store/dialects/postgres-tls.js";
import { openFile } from "../../store/dialects/sqlite-connection.js";
import type { Tested, TestedSource } from "../tested.js";
import { pgliteFor } from "./pglite.js";
import { notEmpty } from "./scratch-database.js";
import { scratchSchema } from "./scratch-schema.js";

/** An empty database that stands in for a source. */
export interface ScratchSource {
  readonly kind: Kind;
  readonly open: OpenLink;
  /** Runs statements that have no values. */
  run(script: string): Promise<unknown>;
  /** Leaves it as empty as it was found. */
  clear(): Promise<void>;
}

type Opened = Pick<ScratchSource, "open" | "run"> & Partial<Pick<ScratchSource, "clear">>;

/** Makes the source's tables in a database of the suite's own. The source's own URL is never read. */
export async function openScratch(tested: Tested, name: string, folder: string, url?: string): Promise<ScratchSource> {
  const { kind: kindName, testSchema } = tested.sources[name] as TestedSource;
  const kind = await KINDS[kindName]();
  if (kindName === "mysql" && !url)
    throw new Refusal(
      `The source ${name} is MySQL, which needs a server. Name an empty database with --source ${name}=URL.`,
    );
  const opened: Opened = await (kindName === "sqlite"
    ? inFile(url ? pathOf(url) : join(folder, `source-${name}.db`))
    : url
      ? onServer(name, kind, url)
      : pgliteFor(name));

  const source = new Source({ name, kind, open: opened.open, log() {} });
  const tables = (): Promise<FoundTable[]> => kind.catalogue(source.session().db);
  const records = tested.records.filter(({ table }) => table?.source === name);
  // A MySQL server's other databases are other people's.
  const isOurs = ({ schema, isOnPath }: FoundTable): boolean =>
    kindName !== "mysql" || isOnPath || records.some(({ table }) => table?.schema === schema);
  let newest = "";
  const clear = async (): Promise<void> => {
    await opened.run(kindName === "postgres" ? droppingSince(newest) : dropping(kind, (await tables()).filter(isOurs)));
    source.close();
    await opened.clear?.();
  };

  try {
    const present = (await tables()).filter(isOurs).map(fullName);
    if (present.length > 0) throw notEmpty(present, `The database for the source ${name}`);
    if (kindName === "postgres") newest = String((await NEWEST_OBJECT.execute(source.session().db)).rows[0]?.oid);
  } catch (error) {
    source.close();
    await opened.clear?.();
    throw error instanceof SourceFailure ? new Refusal(`The database for the source ${name}: ${error.detail}.`) : error;
  }
  try {
    await opened.run(testSchema ? readSql(testSchema) : scratchSchema(kindName, records).join(";\n") || "select 1");
  } catch (error) {
    await clear();
    throw new Refusal(`${testSchema ?? `The tables of the source ${name}`}: ${(error as Error).message}`);
  }
  return { kind, open: opened.open, run: opened.run, clear };
}

/** A dump has commands for `psql` among its statements. */
function readSql(file: string): string {
  return decodeBuffer(readFileSync(file), { defaultEncoding: "utf-8", maxBytes: 4 }).replace(
    /^\\(un)?restrict .*/gm,
    "",
  );
}

const OBJECTS = `(
  select tableoid, oid from pg_extension union all select tableoid, oid from pg_namespace where nspname !~ '^pg_'
  union all select tableoid, oid from pg_class where relkind in ('r', 'p', 'v', 'm', 'S', 'c')
  union all select tableoid, oid from pg_proc union all select tableoid, oid from pg_type where typtype in ('e', 'd', 'r')
) objects`;
const NEWEST_OBJECT = sql<{ oid: string }>`select max(oid)::text as oid from ${sql.raw(OBJECTS)}`;

/** A database without tables may still have someone's extensions and functions, so only what is newer goes. */
const droppingSince = (oid: string): string => `do $$ declare found record; begin
  for found in select what.* from ${OBJECTS}, pg_identify_object(objects.tableoid, oid, 0) what where oid > ${oid} order by oid loop
    begin
      execute format('drop %s if exists %s cascade', replace(found.type, 'composite ', ''), found.identity);
    exception when dependent_objects_still_exist then null;
    end;
  end loop;
end $$`;

function dropping({ name: kind }: Kind, tables: readonly FoundTable[]): string {
  const id = (name: string): string => `\`${name.replaceAll("`", "``")}\``;
  const drops = tables.map(
    ({ schema, name, isView }) => `drop ${isView ? "view" : "table"} ${[schema ?? [], name].flat().map(id).join(".")}`,
  );
  return [kind === "mysql" ? "set foreign_key_checks = 0" : "pragma foreign_keys = off", ...drops].join(";\n");
}

/** The server gets connections in this process, since a process for each would be most of the suite's time. */
function inFile(path: string): Opened {
  const files: Sqlite.Database[] = [];
  const connect = (): Sqlite.Database => {
    const file = openFile(path, ["journal_mode = wal", "synchronous = off"]);
    files.push(file);
    return file;
  };
  const own = connect();
  return {
    async open(use) {
      const file = connect();
      file.pragma(`query_only = ${use === "read"}`);
      return { ...linkTo(() => file), close: () => void file.close() };
    },
    run: async (script) => own.exec(script),
    async clear() {
      for (const file of files) file.close();
    },
  };
}

async function onServer(name: string, kind: Kind, url: string): Promise<Opened> {
  const run = async (script: string): Promise<unknown> => {
    if (kind.name === "mysql") {
      const [{ createConnection }, { connectionOptions }] = await Promise.all([
        import("mysql2/promise"),
        import("../../store/dialects/mysql-connection.js"),
      ]);
      const connection = await createConnection({ ...connectionOptions(url), multipleStatements: true });
      return connection.query(script).finally(() => connection.end());
    }
    const client = new (await import("pg")).default.Client(withSettledTls(url));
    await client.connect();
    return client.query(script).finally(() => client.end());
  };
  return { open: openerAt(name, kind, url), run };
}
