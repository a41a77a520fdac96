import { quote } from "../../diagnostics/wording.js";
import type { FieldSpec } from "../../language/field-spec.js";
import { HEADER_NAME, type ServiceSpec } from "../../language/service-spec.js";
import { defined } from "../../model/defined.js";
import type { ForeignSchema } from "../plain-schema.js";
import { isObject, listIn, spelt } from "../plain-schema.js";
import type { Operation } from "./operations.js";
import { entriesOf, textIn } from "./operations.js";
import { prose } from "./prose.js";
import type { OpenApi } from "./read-document.js";
import { followed } from "./read-document.js";

type Config = Readonly<Record<string, Omit<FieldSpec, "secret"> & { readonly secret?: boolean }>>;

export interface ImportedService {
  readonly config: Config;
  readonly service: ServiceSpec;
  /** What it sends with every request, as in `header x-api-key`. */
  readonly supplied: ReadonlySet<string>;
  /** Whether the credential meets one of the operation's own demands. */
  signsIn(operation: Operation): boolean;
}

/** The address, and the way to sign in that most operations take. Variables begin with `prefix`. */
export function importService(
  api: OpenApi,
  operations: readonly Operation[],
  prefix: string,
  lose: (what: string) => void,
): ImportedService {
  const { root } = api;
  const stated = entriesOf(root.securityDefinitions ?? Object(root.components).securitySchemes);
  const schemes = new Map(stated.map(([name, scheme]) => [name, followed(api, scheme)]));
  const waysOf = ({ written }: Operation): string[][] =>
    listIn(written.security ?? root.security).map((way) => entriesOf(way).map(([name]) => name));
  const authOf = (name: string) => {
    const scheme = schemes.get(name);
    return isObject(scheme) ? authFor(scheme) : undefined;
  };

  const uses = new Map<string, { way: string[]; count: number }>();
  for (const way of [...operations.flatMap(waysOf), ...[...schemes.keys()].map((name) => [name])])
    if (way.length > 0 && way.some(authOf))
      uses.set(way.join(), { way, count: 1 + (uses.get(way.join())?.count ?? 0) });
  const [{ way = [] } = {}] = [...uses.values()].sort((a, b) => b.count - a.count);
  // Only a key in a header can go beside another credential.
  const [main, ...others] = way
    .filter(authOf)
    .sort((a, b) => Number(!!authOf(a)?.header) - Number(!!authOf(b)?.header));
  const auth = (main !== undefined && authOf(main)) || { bearer: "$config.key" };
  const beside = others.flatMap((name, at) => {
    const { header } = authOf(name) ?? {};
    return header ? { name, header, setting: `key${at + 2}`, env: `${prefix}_KEY_${at + 2}` } : [];
  });
  const used = [main, ...beside.map(({ name }) => name)];
  for (const name of schemes.keys()) if (!used.includes(name)) lose(`the sign-in ${quote(name)} is not used`);

  const isNeeded =
    main !== undefined &&
    operations.some((each) => waysOf(each).length > 0 && waysOf(each).every((names) => names.length > 0));
  const secret = (env: string, description: string) => ({ type: "string", env, secret: true, description });
  const example = addressOf(root);
  const config: Config = {
    url: {
      ...{ type: "string", format: "uri", env: `${prefix}_URL` },
      description: `The API's address, with any base path.${example && ` The document gives ${example}`}`,
    },
    ...(auth.basic && { user: { type: "string", env: `${prefix}_USER`, description: "The user to sign in as." } }),
    [isNeeded || auth.basic ? "key" : "key?"]: secret(`${prefix}_KEY`, meaningOf(auth, schemes.get(main ?? ""))),
    ...Object.fromEntries(beside.map(({ setting, env, header }) => [setting, secret(env, `The header ${header}.`)])),
  };
  const headers = Object.fromEntries(beside.map(({ header, setting }) => [header, `$config.${setting}`]));
  const inHeaders = [auth.header ?? [], Object.keys(headers)].flat().map((name) => `header ${name.toLowerCase()}`);
  return {
    config,
    service: defined({ url: "$config.url", auth, headers: beside.length > 0 ? headers : undefined }),
    supplied: new Set([...inHeaders, ...(auth.query ? [`query ${auth.query}`] : [])]),
    signsIn(operation) {
      const isMet = (name: string) => used.includes(name) || (!!auth.bearer && !!authOf(name)?.bearer);
      return waysOf(operation).length === 0 || waysOf(operation).some((names) => names.every(isMet));
    },
  };
}

type Auth = NonNullable<ServiceSpec["auth"]>;

function authFor({ type, scheme, in: place, name }: ForeignSchema): Auth | undefined {
  const kind = spelt(type === "http" ? scheme : type).toLowerCase();
  const [key, value] = [textIn(name), "$config.key"];
  if (kind === "basic") return { basic: { user: "$config.user", password: value } };
  if (["bearer", "oauth2", "openidconnect"].includes(kind)) return { bearer: value };
  if (kind !== "apikey" || key === undefined) return undefined;
  if (place === "query") return { query: key, value };
  if (place === "cookie") return { header: "cookie", value };
  return new RegExp(HEADER_NAME.pattern).test(key) ? { header: key, value } : undefined;
}

function meaningOf({ basic, header, query }: Auth, scheme: unknown): string {
  if (Object(scheme).in === "cookie") return `The whole cookie, as ${prose(Object(scheme).name, 60)}=VALUE.`;
  if (header) return `The whole value of the header ${header}.`;
  return basic ? "That user's password." : query ? `The query parameter ${prose(query, 60)}.` : "A bearer token.";
}

function addressOf({ servers, schemes, host, basePath = "" }: ForeignSchema): string {
  const { url, variables } = Object(listIn(servers)[0]);
  const scheme = listIn(schemes).includes("https") ? "https" : (listIn(schemes)[0] ?? "https");
  const written = textIn(url) ?? `${host ? `${scheme}://${host}` : ""}${basePath}`;
  const filled = written.replace(/\{([^{}]+)\}/g, (whole, name) => textIn(variables?.[name]?.default) ?? whole);
  // A spec is committed, so a password in the address stays out of it.
  return prose(filled.replace(/\/\/[^/]*@/, "//"), 200);
}
