import MiniSearch from "minisearch";
import { stemmer } from "stemmer";
import type { ListedTool } from "../../definition/catalogue.js";
import { searchForm } from "../../text/search-form.js";

/** The tools that answer a query in plain words, best first. */
export type Rank = (query: string) => ListedTool[];

const FILLERS = new Set(
  `a about all an and any are as at be by can could did do does for from has have how i in into is it its many of on one or please that the
  their there these this those to was we were what when where which who whose with would you`.split(/\s+/),
);

/** Words that ask for the same kind of thing, each under the first. */
const ALIKE = [
  "get show read fetch view retrieve see",
  "create add new make open post",
  "update edit change modify set rename",
  "delete remove drop erase",
  "search find",
].map((words) => words.split(" ").map(stemmer));

const QUESTION = /^\s*(who|what|which|when|where|how|is|are|does|do|did|has|have)\b/i;

const tokenize = (text: string): string[] =>
  text.split(/[^\p{L}\p{N}]+|(?<=\p{Ll})(?=\p{Lu})|(?=\p{sc=Han})|(?<=\p{sc=Han})/u);
const termOf = (word: string): string | null => (FILLERS.has(word.toLowerCase()) ? null : stemmer(searchForm(word)));

export function rankerOf(tools: readonly ListedTool[]): Rank {
  const index = new MiniSearch({ fields: ["name", "summary", "rest"], tokenize, processTerm: termOf });
  index.addAll(
    tools.map(({ name, title = "", description }, id) => {
      const [summary = "", rest] = description.split(/[.\n]\s+(.*)|\n(.*)/s).filter(Boolean);
      return { id, name, summary: `${title} ${summary}`, rest };
    }),
  );
  return (query) => {
    const terms = tokenize(query).flatMap((word) => termOf(word) || []);
    const asks = QUESTION.test(query);
    const found = index.search(
      [...terms, ...(ALIKE.find((words) => words.includes(terms[0] ?? "")) ?? []).slice(0, 1)].join(" "),
      {
        processTerm: (term) => term,
        boost: { name: 2, summary: 3, rest: 0.5 },
        boostDocument: (id) => (asks && !tools[id]?.annotations.readOnlyHint ? 0.5 : 1),
      },
    );
    const exact = tools.filter(({ name }) => name === query.trim());
    return [...new Set([...exact, ...found.map(({ id }) => tools[id] as ListedTool)])];
  };
}
