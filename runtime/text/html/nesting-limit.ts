import type { IOptions } from "sanitize-html";

const MAX_DEPTH = 256;

// The parser keeps a second stack for these, which only their own end tag shortens.
const FOREIGN = new Set("svg math mi mo mn ms mtext annotation-xml foreignobject desc title".split(" "));

export class HtmlTooDeep extends Error {
  override readonly name = "HtmlTooDeep";

  constructor() {
    super(`The HTML nests tags more than ${MAX_DEPTH} deep. Close the tags that are left open, or nest fewer.`);
  }
}

/** Hooks for one parse. The parser's work for each tag grows with the depth, so without a limit it is quadratic. */
export function nestingLimit(): Pick<IOptions, "onOpenTag" | "onCloseTag"> {
  let depth = 0;
  return {
    onOpenTag() {
      if (++depth > MAX_DEPTH) throw new HtmlTooDeep();
    },
    onCloseTag(name, isImplied) {
      if (!(isImplied && FOREIGN.has(name))) depth--;
    },
  };
}
