import type { DatabaseKind } from "../definition/source.js";
import type { CallerValue } from "../schema/keywords.js";

/** A value that is bound where the query names it. */
export type Bound = CallerValue | { readonly argument: string };

export type QueryPart =
  | string
  | { readonly record: string }
  /** With `among`, it stands for the whole of `in (:name)`. */
  | { readonly bound: Bound; readonly among?: "in" | "not in" };

export interface ReadQuery {
  readonly parts: readonly QueryPart[];
  /** The names in the places of tables, without their schemas. */
  readonly tables: readonly string[];
  /** What keeps it from being run, as the end of a sentence. */
  readonly flaw?: string;
}

const PLAIN = "'(?:[^']|'')*'";
const DOUBLE = `"(?:[^"]|"")*"`;
const BACKTICKS = "`(?:[^`]|``)*`";
const escaped = (quote: string): string => String.raw`${quote}(?:[^${quote}\\]|\\[^]|${quote}${quote})*${quote}`;

/** Each database's own strings, quoted names and placeholders. The store, which may be any, takes what all agree on. */
const SPELLINGS: Record<DatabaseKind | "store", Record<"text" | "quoted" | "placeholder", string>> = {
  store: { text: PLAIN, quoted: DOUBLE, placeholder: String.raw`\?|\$\d` },
  postgres: {
    text: String.raw`${PLAIN}|e${escaped("'")}|\$(?<tag>[a-z_]\w*|)\$[^]*?\$\k<tag>\$`,
    quoted: DOUBLE,
    placeholder: String.raw`\$\d`,
  },
  mysql: {
    text: String.raw`${escaped("'")}|(?<!\.)${escaped('"')}|#.*`,
    quoted: `${BACKTICKS}|${DOUBLE}`,
    placeholder: String.raw`\?`,
  },
  sqlite: { text: PLAIN, quoted: String.raw`${DOUBLE}|${BACKTICKS}|\[[^\]]*\]`, placeholder: String.raw`\?|[$@]\w` },
};

const NAME = String.raw`(?:claims\.)?[a-z]\w*`;

function tokensOf(kind: DatabaseKind | "store"): RegExp {
  const { text, quoted, placeholder } = SPELLINGS[kind];
  const tokens = {
    comment: String.raw`--.*|/\*[^]*?\*/`,
    text,
    quoted,
    record: String.raw`\{[a-z][\w-]*\}`,
    list: String.raw`(?:not\s+)?in\s*\(\s*:${NAME}\s*\)`,
    // Neither a cast nor the end of an array's slice.
    value: String.raw`(?<![:\w\]]):${NAME}`,
    word: String.raw`[\p{L}_][\p{L}\p{N}_$]*`,
    placeholder,
    open: "['\"`]|/\\*",
    mark: String.raw`\S`,
    space: String.raw`\s+`,
  };
  const groups = Object.entries(tokens).map(([name, form]) => `(?<${name}>${form})`);
  return new RegExp(groups.join("|"), "giu");
}

/** Finds what a query names. It knows no more of SQL than it takes to leave strings and comments alone. */
export function readQuery(query: string, kind: DatabaseKind | "store"): ReadQuery {
  const [parts, finder] = [[] as QueryPart[], new TableFinder()];
  let [flaw, hasEnded] = [undefined as string | undefined, false];
  for (const { 0: token, groups = {} } of query.matchAll(tokensOf(kind))) {
    const isBlank = groups.space || groups.comment || (groups.text && token.startsWith("#"));
    if (token === ";") hasEnded = true;
    else if (hasEnded && !isBlank) flaw ??= "has more than one statement";
    if (groups.open) flaw ??= `never closes a ${token}`;
    if (groups.placeholder) flaw ??= `has the placeholder ${token}, where an argument is written :name`;
    if (!isBlank) finder.take(token, groups.quoted ? token.slice(1, -1) : groups.word);

    const part = partOf(token, groups, kind);
    const last = parts.at(-1);
    if (typeof part === "string" && typeof last === "string") parts[parts.length - 1] = last + part;
    else parts.push(part);
  }
  return { parts, tables: finder.tables, flaw: flaw ?? finder.flaw };
}

function partOf(token: string, groups: Record<string, string | undefined>, kind: string): QueryPart {
  if (groups.record) return { record: token.slice(1, -1) };
  // MySQL reads double quotes as a string, which cannot follow a dot.
  if (kind === "mysql" && groups.quoted?.startsWith('"')) return `\`${token.slice(1, -1).replaceAll("`", "``")}\``;
  if (!groups.list && !groups.value) return token === ";" ? "" : token;
  const [, claims, name = ""] = /:(claims\.)?(\w+)/.exec(token) ?? [];
  const bound: Bound = claims ? { claim: name } : name === "account" ? { account: true } : { argument: name };
  return groups.list ? { bound, among: /^not/i.test(token) ? "not in" : "in" } : { bound };
}

const BEGINS_TABLES = /^(from|join|straight_join|table)$/i;
const ENDS_TABLES = /^(select|where|group|having|window|order|limit|offset|union|intersect|except|values|with)$/i;

/** Follows a query's tokens, to tell a table's name from a column's or an alias. */
class TableFinder {
  readonly tables: string[] = [];
  /** For each open bracket, whether tables are being listed in it. */
  readonly #isListing = [false];
  #expects: "table" | "dot" | undefined;

  get flaw(): string | undefined {
    return this.#isListing.length === 1 ? undefined : "has brackets that do not pair up";
  }

  take(token: string, name: string | undefined): void {
    const [expects, depth] = [this.#expects, this.#isListing.length - 1];
    this.#expects = undefined;
    if (BEGINS_TABLES.test(token) || ENDS_TABLES.test(token)) {
      this.#isListing[depth] = BEGINS_TABLES.test(token);
      if (this.#isListing[depth]) this.#expects = "table";
    } else if (token === "(") {
      this.#isListing.push(expects === "table");
      if (expects === "table") this.#expects = expects;
    } else if (token === ")") this.#isListing.pop();
    else if (token === "," && this.#isListing[depth]) this.#expects = "table";
    else if (token === "." && expects === "dot") {
      this.tables.pop();
      this.#expects = "table";
    } else if (name !== undefined && expects === "table") {
      this.#expects = /^(only|lateral)$/i.test(token) ? "table" : "dot";
      if (this.#expects === "dot") this.tables.push(name);
    }
  }
}
