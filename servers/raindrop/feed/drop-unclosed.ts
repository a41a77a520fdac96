const ENTRY_END = /<\/(?:item|entry)>/i;

/** How a well-formed section quotes the end of another one. */
const SPLIT_CDATA = "]]><![CDATA[";

/**
 * Drops each `<![CDATA[` and `<!--` that was never closed, and would swallow the entries after it. Such a section runs
 * past the end of an entry, and then into the start of another of its kind or the end of the document.
 */
export function dropUnclosed(xml: string): string {
  const openers = /<!\[CDATA\[|<!--/g;
  // Many sections can share one far end. Searching for it each time would take quadratic time.
  const ends = { "]]>": -1, "-->": -1 };
  let repaired = "";
  let copied = 0;

  for (let match = openers.exec(xml); match; match = openers.exec(xml)) {
    const [opener] = match;
    const closer = opener === "<!--" ? "-->" : "]]>";
    if (ends[closer] < openers.lastIndex) {
      const found = xml.indexOf(closer, openers.lastIndex);
      ends[closer] = found < 0 ? xml.length : found;
    }
    const end = ends[closer];
    const section = xml.slice(match.index, end);
    const entryEnd = section.search(ENTRY_END);
    const isUnclosed =
      entryEnd >= 0 &&
      (end === xml.length || (section.includes(opener, entryEnd) && !xml.startsWith(SPLIT_CDATA, end)));
    if (isUnclosed) {
      repaired += xml.slice(copied, match.index) + section.slice(0, entryEnd).replaceAll(opener, "");
      copied = match.index + entryEnd;
    }
    openers.lastIndex = isUnclosed ? copied : end;
  }
  return repaired + xml.slice(copied);
}
