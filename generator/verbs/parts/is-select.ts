import type { DatabaseKind } from "../../../runtime/definition/source.js";

/** What may come before a statement's first word, and what counts inside a block comment. */
interface Reading {
  readonly outside: RegExp;
  readonly inside: RegExp;
}

const FLAT: Reading = { outside: /[\s(]+|--.*|\/\*/y, inside: /\*\//g };
const NESTED: Reading = { ...FLAT, inside: /\/\*|\*\//g };
const WITH_HASH: Reading = { ...FLAT, outside: /[\s(]+|(?:--|#).*|\/\*/y };

/** The store may be any database. */
const READINGS: Readonly<Record<DatabaseKind | "store", readonly Reading[]>> = {
  sqlite: [FLAT],
  postgres: [NESTED],
  mysql: [WITH_HASH],
  store: [FLAT, NESTED, WITH_HASH],
};

/** Whether the first word outside comments and brackets begins a select. It takes linear time. */
export function isSelect(query: string, kind: DatabaseKind | "store"): boolean {
  return READINGS[kind].some((reading) => /^(select|with|values|table)\b/i.test(fromFirstWord(query, reading)));
}

function fromFirstWord(query: string, { outside, inside }: Reading): string {
  for (let [at, depth] = [0, 0]; ; ) {
    const tokens = depth > 0 ? inside : outside;
    tokens.lastIndex = at;
    const token = tokens.exec(query)?.[0];
    if (token === undefined) return depth > 0 ? "" : query.slice(at);
    at = tokens.lastIndex;
    depth += Number(token === "/*") - Number(token === "*/");
  }
}
