/** Text as published. RSS never says whether it is HTML, so its titles and bodies are each judged by their looks. */
export interface RawText {
  value: string | undefined;
  kind: "plain" | "html" | "rss-title" | "rss-body";
  /** Its own `xml:base`. */
  base?: string;
}

/** An entry in the terms that all formats share. Each list holds candidates, best first. */
export interface RawEntry {
  guid: string | undefined;
  link: string | undefined;
  /** Where the entry can be opened when it has no usable link. */
  otherLinks: (string | undefined)[];
  base: string | undefined;
  titles: RawText[];
  summaries: RawText[];
  contents: RawText[];
  authors: RawText[];
  dates: (string | undefined)[];
}

export interface RawFeed {
  title: RawText;
  link: string | undefined;
  base: string | undefined;
  /** The authors of each entry that names none. */
  authors: RawText[];
  entries: Iterable<RawEntry>;
}

export function plain(value: string | undefined): RawText {
  return { value, kind: "plain" };
}
