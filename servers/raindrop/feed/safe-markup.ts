import sanitizeHtml, { type Tag } from "sanitize-html";
import { MAX_NESTING } from "./limits.js";
import { isHtml, storable } from "./plain-text.js";
import type { RawText } from "./raw-feed.js";
import { resolveLink } from "./resolve-link.js";

/** Cleaning takes several times the text's size in memory. */
const MAX_LENGTH = 1_000_000;
/** Every relative link repeats its base, so an entry's links may be only so much longer than the entry. */
const LINK_ROOM = { least: 8192, perCharacter: 4 };

const INLINE = "a b strong i em u s del ins mark small sub sup q cite abbr code kbd samp ruby rt rp br";
const BLOCKS = "p div h2 h3 h4 h5 h6 blockquote pre hr ul ol li dl dt dd figure figcaption";
const TABLES = "table caption thead tbody tfoot tr th td";
const TAGS = [INLINE, BLOCKS, TABLES, "span"].join(" ").split(" ");

/** The entry's title is the page's `h1`, and the others would run together if they were dropped. */
const RENAMED = {
  h1: "h2",
  ...Object.fromEntries(
    "section article header footer aside main nav center address details summary".split(" ").map((tag) => [tag, "div"]),
  ),
};

class TooIntricate extends Error {}

/**
 * HTML that a page can show as it is: it runs nothing and loads nothing. There is none for plain text, nor for HTML
 * that is too long or too deep, which is then shown by its words alone.
 */
export function safeMarkup(text: RawText, entryBase: string | null): string | undefined {
  const { value = "" } = text;
  if (value.length > MAX_LENGTH || !isHtml(text)) return undefined;
  const base = resolveLink(text.base, entryBase) ?? entryBase;
  const open: string[] = [];
  let room = LINK_ROOM.least + LINK_ROOM.perCharacter * value.length;

  function link(address = "", words?: string): Tag {
    const href = /^mailto:/i.test(address) ? address : resolveLink(address, base);
    room -= href?.length ?? 0;
    if (room < 0) throw new TooIntricate();
    if (!href) return { tagName: "span", attribs: {}, text: words };
    return { tagName: "a", attribs: { href, target: "_blank", rel: "noopener noreferrer" }, text: words };
  }

  /** What would be loaded becomes a link to it, or just its words where it cannot be one. */
  function embedded(tag: string, { src, alt, title, width, height }: Tag["attribs"]): Tag {
    const isTracker = [width, height].some((size) => size === "0" || size === "1");
    const address = resolveLink(src, base);
    const words = alt?.trim() || title?.trim() || (address && nameOf(address));
    if (isTracker || !words) return { tagName: "span", attribs: {} };
    const shown = link(open.includes("a") ? undefined : src, words);
    return { ...shown, attribs: { ...shown.attribs, class: tag === "img" ? "image" : "media" } };
  }

  try {
    const html = sanitizeHtml(value, {
      allowedTags: TAGS,
      allowedAttributes: {
        a: ["href", "target", "rel", "class"],
        span: ["class"],
        ol: ["start"],
        th: ["colspan", "rowspan"],
        td: ["colspan", "rowspan"],
      },
      allowedSchemes: ["http", "https", "mailto"],
      nonTextTags: ["script", "style", "template", "title", "svg", "textarea", "option", "xmp"],
      transformTags: {
        ...RENAMED,
        a: (_, { href }) => link(href),
        span: () => ({ tagName: "span", attribs: {} }),
        ...Object.fromEntries(["img", "iframe", "video", "audio", "source", "embed"].map((tag) => [tag, embedded])),
      },
      onOpenTag(tag) {
        if (open.push(tag) > MAX_NESTING) throw new TooIntricate();
      },
      onCloseTag: () => void open.pop(),
    });
    return storable(html).trim() || undefined;
  } catch (error) {
    if (error instanceof TooIntricate) return undefined;
    throw error;
  }
}

function nameOf(address: string): string {
  const { host, pathname } = new URL(address);
  return /[^/]{1,60}\.\w{2,4}$/.exec(pathname)?.[0] ?? host;
}
