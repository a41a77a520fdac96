// A server's script may print warnings, as text or as a scrap of HTML, before the document that it was asked for.

const MAX_PREAMBLE = 65_536;
const MAX_DECLARATION = 1024;

/** The first sign of what a text is: an XML declaration, a JSON object, a document's root, or a web page. */
const START =
  /(?<xml><\?xml\s)|(?<json>(?<=^|[\n>])\{\s*")|<(?:\w+:)?(?:rss|rdf|feed|opml|html|head|body|!doctype\s+html)[\s/>]/i;

function startOf(text: string, kind: "xml" | "json"): number | undefined {
  const match = START.exec(text.slice(0, MAX_PREAMBLE));
  return match?.groups?.[kind] ? match.index : undefined;
}

/** The document's own XML declaration, and not one that it quotes. Empty if it has none. */
export function declarationOf(bytes: Buffer): Buffer {
  const start = startOf(bytes.toString("latin1", 0, MAX_PREAMBLE), "xml") ?? bytes.length;
  const rest = bytes.subarray(start, start + MAX_DECLARATION);
  return rest.subarray(0, rest.indexOf(">") + 1);
}

/** The text from its JSON object on, unless it is something else. */
export function jsonIn(text: string): string | undefined {
  if (text.startsWith("{")) return text;
  const start = startOf(text, "json");
  return start === undefined || !text.trimEnd().endsWith("}") ? undefined : text.slice(start);
}
