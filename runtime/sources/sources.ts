import type { Log } from "../base/log.js";
import type { ServerDefinition } from "../definition/server.js";
import type { DatabaseKind } from "../definition/source.js";
import { settingOf } from "../definition/source.js";
import type { Values } from "../schema/schema.js";
import type { Kind } from "./kind.js";
import { KINDS } from "./kind.js";
import type { OpenLink } from "./link-pool.js";
import { SourceFailure } from "./session.js";
import { Source } from "./source.js";

/** The name under which the server's own store is asked a `sql` tool's query, on connections that cannot write. */
export const STORE = "(store)";

/** Gives the connections to a source, in place of those that its URL would. */
export type Redirect = (name: string) => OpenLink;

interface Parts {
  readonly server: ServerDefinition;
  readonly config: Readonly<Values>;
  readonly log: Log;
  readonly redirect?: Redirect;
  /** For a server that has a query on its store. */
  readonly store?: { readonly kind: DatabaseKind; opener(kind: Kind): OpenLink };
}

export async function openSources({ server, config, log, redirect, store }: Parts): Promise<Map<string, Source>> {
  const sources = new Map<string, Source>();
  for (const [name, definition] of Object.entries(server.sources ?? {})) {
    const kind = await KINDS[definition.kind]();
    const open = redirect?.(name) ?? openerAt(name, kind, settingOf(definition.url, config));
    sources.set(
      name,
      new Source({ name, kind, open, readOnly: definition.readOnly, sharesTrips: kind.sharesTrips && !redirect, log }),
    );
  }
  if (store) {
    const kind = await KINDS[store.kind]();
    sources.set(
      STORE,
      new Source({ name: STORE, kind, open: store.opener(kind), readOnly: true, sharesTrips: kind.sharesTrips, log }),
    );
  }
  return sources;
}

/** A command that touches no source works without its URL, so a wrong one fails only when it is used. */
export function openerAt(name: string, kind: Kind, url: string | undefined): OpenLink {
  const refusing = (detail: string) => (): Promise<never> =>
    Promise.reject(new SourceFailure(`The source ${name} cannot be reached. Try again later.`, detail));
  if (url === undefined) return refusing("its URL is not set");
  if (kindOfUrl(url) !== kind.name) {
    const form = kind.name === "sqlite" ? "the path of a file" : `a URL such as ${kind.name}://user@host/name`;
    return refusing(
      `it takes ${form}${kind.name === "sqlite" ? "" : ". In a password, write # / ? and % as %23 %2F %3F and %25"}`,
    );
  }
  try {
    return kind.opener(url, false);
  } catch (error) {
    return refusing((error as Error).message);
  }
}

/** Whatever has no scheme of a server's is the path of a SQLite file. */
export function kindOfUrl(url: string): DatabaseKind | undefined {
  const [, scheme = "file"] = /^([a-z][\w+:]+):\/\//i.exec(url) ?? [];
  if (/^(file|sqlite3?)$/i.test(scheme)) return "sqlite";
  if (!URL.canParse(url)) return undefined;
  return /^postgres(ql)?$/i.test(scheme) ? "postgres" : /^mysql$/i.test(scheme) ? "mysql" : undefined;
}
