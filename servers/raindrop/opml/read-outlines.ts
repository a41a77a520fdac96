import { decodeHTMLStrict } from "entities";
import { Parser } from "htmlparser2";
import { FeedError } from "../feed/feed-error.js";
import { MAX_NESTING } from "../feed/limits.js";
import { MAX_FOLDER_DEPTH } from "../store/folders.js";

const MAX_OUTLINES = 10_000;

/** Text copied from a web page has these, and they would become part of the attribute's name. */
const NO_BREAK_SPACE_BEFORE_ATTRIBUTE = /\u00A0(?=\w+=["'])/g;

export interface Outline {
  title: string;
  xmlUrl: string;
  type: string;
  /** The titles of the outlines around it that are no feeds. */
  folder: string[];
}

/**
 * Every outline in document order, within the limits. feedsmith would refuse the whole file for one unclosed tag, and
 * put a copyright sign in `?a=1&copy=2`.
 */
export function readOutlines(xml: string): { outlines: Outline[]; isCutShort: boolean } {
  const outlines: Outline[] = [];
  let hasRoot = false;
  /** For each open tag, the folder of what it holds. */
  const open: string[][] = [];

  const parser = new Parser(
    {
      onprocessinginstruction(_name, declaration) {
        if (!declaration.includes("!ENTITY")) return;
        throw new FeedError("The OPML file has entity definitions, which are never expanded. Remove them.");
      },
      onopentag(name, attributes) {
        if (!hasRoot && name !== "opml") throw notOpml(`its first tag is <${name.slice(0, 40)}>`);
        hasRoot = true;
        if (open.length >= MAX_NESTING) {
          throw new FeedError("The OPML file's nesting is deeper than 128 levels. Check that each outline is closed.");
        }
        const folder = open.at(-1) ?? [];
        const outline = name === "outline" ? { ...readOutline(attributes), folder } : undefined;
        const isFolder = outline?.title && !outline.xmlUrl && folder.length < MAX_FOLDER_DEPTH;
        open.push(isFolder ? [...folder, outline.title] : folder);
        if (outline && outlines.push(outline) > MAX_OUTLINES) {
          throw new FeedError("The OPML file has more than 10,000 outlines. Split it into smaller files.");
        }
      },
      onclosetag() {
        open.pop();
      },
    },
    { xmlMode: true, lowerCaseTags: true, lowerCaseAttributeNames: true, decodeEntities: false },
  );
  // The parser is never ended, as that would close what the file left open.
  parser.write(xml.replace(NO_BREAK_SPACE_BEFORE_ATTRIBUTE, " "));

  if (!hasRoot) throw notOpml(xml ? "it is not XML" : "it is empty");
  return { outlines, isCutShort: open.length > 0 };
}

function readOutline({
  text = "",
  title = "",
  xmlurl = "",
  type = "",
}: Record<string, string>): Omit<Outline, "folder"> {
  // `text` is the name that a person sees and edits.
  return { title: decodeHTMLStrict(text.trim() || title), xmlUrl: decodeHTMLStrict(xmlurl).trim(), type };
}

function notOpml(reason: string): FeedError {
  return new FeedError(`This is not an OPML file: ${reason}. Export your subscriptions as OPML, and use that file.`);
}
