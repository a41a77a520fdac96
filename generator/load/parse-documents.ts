import { Composer, CST, type Document, Lexer, Parser } from "yaml";

// The tree builder handles merges and repeated keys, with positions and in linear time.
const OPTIONS = { schema: "core", merge: false, uniqueKeys: false, resolveKnownTags: false };

/** The fewest values that a token stands for, where that is not one. An entry of a map has a key and a value. */
const VALUES: Readonly<Record<string, number>> = {
  "map-value-ind": 2,
  "explicit-key-ind": 2,
  space: 0,
  comment: 0,
  newline: 0,
};

const MOST_ERROR_TOKENS = 10_000;

interface YamlToken {
  readonly type: string | null;
  readonly source: string;
}

/**
 * The offset by which `text` surely has more than `most` values, if it does. Parsing takes some hundred bytes for each
 * token, and this takes none. One value may have tokens of several types, so each type is counted apart.
 */
export function offsetPast(most: number, text: string): number | undefined {
  const counts = new Map<string, number>();
  let offset = 0;
  for (const { type, source } of tokensOf(text)) {
    if (type !== null) {
      const count = (counts.get(type) ?? 0) + (VALUES[type] ?? 1);
      if (count > most) return offset;
      counts.set(type, count);
    }
    if (type !== "scalar" && type !== "doc-mode" && type !== "flow-error-end") offset += source.length;
  }
  return undefined;
}

/** One document at a time, so that each can be dropped before the next is read. */
export function parseDocuments(text: string): Iterable<Document.Parsed> {
  return new Composer(OPTIONS).compose(withFirstErrors(syntaxOf(text)));
}

/** Each token after a stray one may be another error, which costs a stack trace and is seldom shown. */
function* withFirstErrors(tokens: Iterable<CST.Token>): Generator<CST.Token> {
  let errors = 0;
  for (const token of tokens) if (token.type !== "error" || ++errors <= MOST_ERROR_TOKENS) yield token;
}

/** The parser would keep each blank line and each line of comment, and no limit counts those. */
function* syntaxOf(text: string): Generator<CST.Token> {
  const parser = new Parser();
  /** The line so far, while it has nothing but white space and a comment. */
  let idle: string[] | undefined = [];
  for (const { type, source } of tokensOf(text)) {
    if (idle && (type === "space" || type === "comment")) {
      idle.push(source);
    } else if (idle && type === "newline") {
      parser.offset += idle.join("").length + source.length;
      idle = [];
    } else {
      for (const held of idle ?? []) yield* parser.next(held);
      yield* parser.next(source);
      idle = type === "newline" ? [] : undefined;
    }
  }
  for (const held of idle ?? []) yield* parser.next(held);
  yield* parser.end();
}

/** The text of a scalar comes after a mark of the type "scalar". It has no type, whatever it looks like. */
function* tokensOf(text: string): Generator<YamlToken> {
  let type: YamlToken["type"] = null;
  for (const source of new Lexer().lex(text)) {
    type = type === "scalar" ? null : CST.tokenType(source);
    yield { type, source };
  }
}
