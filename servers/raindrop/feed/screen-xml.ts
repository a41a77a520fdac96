import { escapeText } from "entities";
import { Parser } from "htmlparser2";
import { dropUnclosed } from "./drop-unclosed.js";
import { INLINE_ATTRIBUTES } from "./entry-identity.js";
import { escapeStrays } from "./escape-strays.js";
import { RootFinder } from "./find-root.js";
import { checkEntryCount, checkNesting } from "./limits.js";
import { joinLink } from "./resolve-link.js";

export type XmlFormat = "rss" | "rdf" | "feed";

interface Element {
  name: string;
  attributes: Record<string, string>;
  role: "group" | "entry" | "field" | "markup" | "unread";
  /** Inside an XHTML field, whose text is already HTML and must survive feedsmith's decoding as such. */
  xhtml: boolean;
  /** How many entries began before it. One that is never closed ends after those that follow it. */
  place: number;
  text: string;
  children: string;
}

const GROUP = /^(channel|author|group)$/;
const ENTRY = /^(item|entry)$/;
const FIELD =
  /^(title|description|summary|content|encoded|link|enclosure|guid|id|name|email|creator|pubdate|date|published|updated|issued|created|modified)$/;
const MARKUP_ATTRIBUTE = /^(href|src|alt|width|height|start|colspan|rowspan)$/;
const ATTRIBUTE = /^(xmlns(:[\w.-]+)?|xml:base|\w+:about|href|rel|type|url|ispermalink)$/i;

/** feedsmith takes quadratic time to split a name from an address. */
const MAX_PERSON_LENGTH = 256;

const PART_LENGTH = 100_000;

class FeedParser extends Parser {
  /** Publishers paste HTML unescaped, and a run of `<br>` is not nesting. */
  protected override isVoidElement(name: string): boolean {
    return name === "br" || name === "hr" || name === "img";
  }
}

/**
 * Enforces the limits in one pass, and rewrites the document as well-formed XML that holds only what Raindrop reads.
 * Given the original, feedsmith would refuse a whole feed for one unclosed tag, and drop the RSS 1.0 entries that the
 * table of contents omits. It comes in one or more parts, each a whole feed with some of the entries, because feedsmith
 * needs several times a document's size in memory.
 */
export function screenXml(source: string): { format: XmlFormat; parts: Iterable<string> } {
  const open: Element[] = [];
  // As UTF-8, which takes half the memory, and apart from the source, which can then be freed.
  const entries: Buffer[] = [];
  const finder = new RootFinder();
  let root: Element | undefined;
  let inCdata = false;
  let ended = false;

  const parser = new FeedParser(
    {
      onopentag(name, attributes) {
        if (!root && !finder.opens(name)) return;
        const parent = open.at(-1);
        const role = root ? roleOf(name, parent) : "group";
        const xhtml = role === "markup" ? parent?.xhtml === true : /xhtml/i.test(attributes.type ?? "");
        const element: Element = { name, attributes, role, xhtml, place: entries.length, text: "", children: "" };
        root ??= element;
        checkNesting(open.push(element));
        if (role === "entry") checkEntryCount(entries.push(Buffer.alloc(0)));
        // feedsmith looks for the feed's base on the root only.
        if (name === "channel" && attributes["xml:base"]) root.attributes["xml:base"] = attributes["xml:base"];
      },
      onprocessinginstruction(name) {
        if (name === "?xml") finder.restart();
      },
      oncdatastart() {
        inCdata = true;
      },
      oncdataend() {
        inCdata = false;
      },
      ontext(text) {
        const element = open.at(-1);
        if (!element) return;
        const escaped = inCdata ? escapeText(text) : text.replaceAll("<", "&lt;");
        element.text += element.xhtml && !inCdata ? escapeText(escaped) : escaped;
      },
      onclosetag() {
        if (!root) return finder.closes();
        const element = open.pop();
        const parent = open.at(-1);
        if (!element || !parent) return;
        // An entry that was cut short may lack its guid, and would come back as a second one.
        if (element.role === "entry" && !ended) entries[element.place] = Buffer.from(asXml(element));
        // feedsmith takes a channel with no fields for a missing one. Of two titles it reads the first.
        if (element.name === "channel") element.children += "<title/>";
        if (element.role === "field" && localName(element.name) === "link") applyOwnBase(element);
        if (element.role === "markup") parent.text += asEscapedHtml(element);
        if (element.role === "group" || element.role === "field") parent.children += asXml(element);
      },
    },
    { xmlMode: true, lowerCaseTags: true, decodeEntities: false },
  );
  for (const piece of escapeStrays(dropUnclosed(source))) parser.write(piece);
  ended = true;
  parser.end();

  if (!root) throw finder.refusal();
  return { format: localName(root.name) as XmlFormat, parts: partsOf(root, entries) };
}

function* partsOf(root: Element, entries: Buffer[]): Generator<string> {
  // Every part repeats the feed's own fields, which must not come to outweigh the entries.
  const length = Math.max(PART_LENGTH, asXml(root).length);
  do {
    let part = "";
    while (entries.length > 0 && part.length < length) part += entries.shift();
    yield asXml({ ...root, children: root.children + part });
  } while (entries.length > 0);
}

function localName(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}

function roleOf(name: string, parent: Element | undefined): Element["role"] {
  if (parent?.role === "field" || parent?.role === "markup") return "markup";
  const local = localName(name);
  if (ENTRY.test(local)) return "entry";
  if (GROUP.test(local)) return "group";
  return FIELD.test(local) ? "field" : "unread";
}

/** feedsmith does not report a link's own base. */
function applyOwnBase(link: Element): void {
  const { href, "xml:base": base } = link.attributes;
  if (!base) return;
  if (href) link.attributes.href = joinLink(href.trim(), base.trim());
  else link.text = joinLink(link.text.trim(), base.trim());
}

function asEscapedHtml({ name, attributes, text }: Element): string {
  const tag = localName(name);
  const kept = escapeText(written(attributes, MARKUP_ATTRIBUTE));
  return tag === "br" ? "&lt;br>" : `&lt;${tag}${kept && INLINE_ATTRIBUTES + kept}>${text}&lt;/${tag}>`;
}

function written(attributes: Element["attributes"], wanted: RegExp): string {
  return Object.entries(attributes)
    .filter(([key]) => wanted.test(key))
    .map(([key, value]) => ` ${key}="${value.replaceAll('"', "&quot;").replaceAll(">", "&gt;")}"`)
    .join("");
}

function asXml({ name, attributes, role, text, children }: Element): string {
  const isPerson = /^(author|name)$/.test(localName(name));
  const ownText = isPerson ? text.trim().slice(0, MAX_PERSON_LENGTH) : role === "field" ? text : "";
  return `<${name}${written(attributes, ATTRIBUTE)}>${children || ownText}</${name}>`;
}
