import { Tokenizer } from "htmlparser2";

const HIDDEN = new Set(["script", "style", "template", "title"]);
const SEPARATING = new Set(
  `address article aside blockquote br caption center dd details dialog div dl dt fieldset figcaption figure footer form
  h1 h2 h3 h4 h5 h6 header hr img legend li main menu nav ol option p pre section summary table td textarea th tr
  ul`.split(/\s+/),
);

function ignore(): void {}

/** The text a reader would see, with each run of white space as one space. It builds no tree, so any depth is fine. */
export function htmlText(html: string): string {
  const parts: string[] = [];
  let hiddenBy: string | undefined;

  function show(text: string): void {
    if (hiddenBy === undefined) parts.push(text);
  }

  function onTag(start: number, end: number, opens: boolean): void {
    const name = html.slice(start, end).toLowerCase();
    if (SEPARATING.has(name)) show(" ");
    else if (opens && HIDDEN.has(name)) hiddenBy ??= name;
    else if (name === hiddenBy) hiddenBy = undefined;
  }

  const tokenizer = new Tokenizer(
    { decodeEntities: true },
    {
      // A tag that the input cuts short is reported as text starting at -1.
      ontext: (start, end) => show(start < 0 ? "" : html.slice(start, end)),
      ontextentity: (codePoint) => show(String.fromCodePoint(codePoint)),
      onopentagname: (start, end) => onTag(start, end, true),
      onclosetag: (start, end) => onTag(start, end, false),
      onattribdata: ignore,
      onattribend: ignore,
      onattribentity: ignore,
      onattribname: ignore,
      oncdata: ignore,
      oncomment: ignore,
      ondeclaration: ignore,
      onend: ignore,
      onopentagend: ignore,
      onprocessinginstruction: ignore,
      onselfclosingtag: ignore,
    },
  );
  tokenizer.write(html);
  tokenizer.end();
  return parts.join("").toWellFormed().replaceAll("\0", "\ufffd").replace(/\s+/g, " ").trim();
}
