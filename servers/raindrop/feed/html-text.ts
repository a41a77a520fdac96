import { compile } from "html-to-text";
import { Parser } from "htmlparser2";
import { MAX_NESTING } from "./limits.js";

const MAX_TAGS_IN_PIECE = 2000;

function formatAs(format: string, selectors: string, options = {}) {
  return selectors.split(" ").map((selector) => ({ selector, format, options }));
}

const convert = compile({
  wordwrap: false,
  // Starting from a `<body>` would lose the text around it.
  baseElements: { selectors: [] },
  formatters: {
    spaced(element, walk, builder) {
      builder.addInline(" ");
      walk(element.children, builder);
    },
  },
  selectors: [
    ...formatAs("skip", "img script style template title svg"),
    ...formatAs("inline", "a"),
    ...formatAs("block", "h1 h2 h3 h4 h5 h6 blockquote hr ul ol dl table figure figcaption"),
    ...formatAs("block", "li dt dd tr", { leadingLineBreaks: 1, trailingLineBreaks: 1 }),
    ...formatAs("spaced", "td th"),
  ],
});

/** The words of some HTML with its paragraphs, and with no decoration that the author did not write. */
export function htmlText(html: string): string {
  const pieces: string[] = [];
  for (let rest = html; rest; ) {
    const end = endOfPiece(rest);
    pieces.push(convert(rest.slice(0, end)));
    rest = rest.slice(end);
  }
  return pieces.join("\n\n");
}

/**
 * html-to-text recurses, and slows quadratically on long runs of tags. Such HTML is converted in pieces, so that one
 * entry full of unclosed tags keeps its text and costs the feed nothing.
 */
function endOfPiece(html: string): number {
  let end = html.length;
  let depth = 0;
  let tags = 0;
  const parser = new Parser({
    onopentagname() {
      if ((++depth <= MAX_NESTING && ++tags <= MAX_TAGS_IN_PIECE) || end < html.length) return;
      end = parser.startIndex;
      parser.pause();
    },
    onclosetag() {
      depth--;
    },
  });
  parser.write(html);
  return end || html.length;
}
