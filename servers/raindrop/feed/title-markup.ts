const TAG = /<(\/?)([a-z]\w*)(\s[^<>]*|\/)?>/gi;

/**
 * Whether an RSS title uses tags, rather than talks about them. Tags in use come in pairs around words, have
 * attributes, or break a line between two words. Tags that are talked about stand in the sentence as words do.
 */
export function usesMarkup(title: string): boolean {
  const opened = new Map<string, { end: number; isLoose: boolean }>();
  for (const { 0: tag, 1: slash, 2: spelled = "", 3: attributes = "", index } of title.matchAll(TAG)) {
    const [name, end] = [spelled.toLowerCase(), index + tag.length];
    const [before, after] = [title[index - 1] ?? " ", title[end] ?? " "];
    const opener = opened.get(name);
    if (slash) {
      if (opener && !(opener.isLoose && (opener.end === index || /\s/.test(before)))) return true;
    } else if (name === "br") {
      if (/[^\s"'`“‘(/]/.test(before) || /[\p{L}\p{N}]/u.test(after)) return true;
    } else if (name === "img") {
      if (/\ssrc\s*=/i.test(attributes)) return true;
    } else opened.set(name, { end, isLoose: index > 0 && !attributes.trim() && /[\s<,]/.test(after) });
  }
  return false;
}
