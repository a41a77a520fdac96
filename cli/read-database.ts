import { parse } from "node:path";
import { didYouMean } from "../generator/diagnostics/wording.js";
import type { LiveDatabase } from "../generator/import/import-database.js";
import { tableName } from "../generator/language/source-spec.js";
import { Refusal } from "../runtime/command-line/program.js";
import type { FoundTable } from "../runtime/sources/catalogue.js";
import { findTable, fullName } from "../runtime/sources/catalogue.js";
import type { Kind } from "../runtime/sources/kind.js";
import { KINDS } from "../runtime/sources/kind.js";
import { SourceFailure } from "../runtime/sources/session.js";
import { Source } from "../runtime/sources/source.js";
import { kindOfUrl, openerAt } from "../runtime/sources/sources.js";
import { pathOf } from "../runtime/sources/sqlite/link.js";
import { namesCredential } from "../runtime/text/secret-columns.js";

/** Reads a database's catalogue, and no row. `wanted` has names such as `orders`, `sales.orders` and `sales.*`. */
export async function readDatabase(url: string, wanted: readonly string[] | undefined): Promise<LiveDatabase> {
  const kindName = kindOfUrl(url);
  if (!kindName) {
    throw new Refusal(
      "--database takes a URL such as postgres://user@host/name or mysql://user@host/name, or the path of a SQLite file. " +
        "In a password, write # / ? and % as %23 %2F %3F and %25.",
    );
  }
  const kind = await KINDS[kindName]();
  const source = new Source({ name: "", kind, open: openerAt("", kind, url), readOnly: true, log() {} });
  try {
    const all = await kind.catalogue(source.session().db);
    // A MySQL server's other schemas are other databases.
    const tables = wanted
      ? wanted.flatMap((name) => tablesNamed(name, all, kind))
      : all.filter(({ isOnPath }) => isOnPath || kindName !== "mysql");
    const name = kindName === "sqlite" ? parse(pathOf(url)).name : decodeURIComponent(new URL(url).pathname.slice(1));
    return { name, kind: kindName, tables: [...new Set(tables)], isSecret: namesCredential };
  } catch (error) {
    throw error instanceof SourceFailure ? new Refusal(`The database cannot be read: ${error.detail}.`) : error;
  } finally {
    source.close();
  }
}

function tablesNamed(written: string, all: readonly FoundTable[], { isCaseBlind }: Kind): FoundTable[] {
  const { schema, name } = tableName(written);
  const exact = findTable(all, { schema, name }, isCaseBlind);
  const found = exact
    ? [exact]
    : all.filter((table) => (schema === undefined ? table.name === name : table.schema === schema && name === "*"));
  if (found.length > 0) return found;
  const known = all.map((table) => (table.isOnPath ? table.name : fullName(table)));
  throw new Refusal(
    `The database has no table or view ${written} that this user can see.${didYouMean(written, known)}`,
  );
}
