import MiniSearch from "minisearch";
import { stemmer } from "stemmer";
import type { ListedTool } from "../../definition/catalogue.js";
import { own } from "../../schema/schema.js";
import { searchForm } from "../../text/search-form.js";

/** The tools that answer a query in plain words, best first. */
export type Rank = (query: string) => ListedTool[];

const FILLERS = new Set(
  `a about all am an and any are as at be by can could did do does for from has have how in into is it its many much of on one or please someone
  that the their there these this those to up was we were what when where which who whose with would you`.split(/\s+/),
);

/** What people say for what an API calls otherwise. */
const SPOKEN: Readonly<Record<string, string>> = {
  ...{ repo: "repository", repos: "repository", org: "organization", orgs: "organization" },
  ...{ i: "authenticated", me: "authenticated", my: "authenticated", mine: "authenticated", auth: "authenticated" },
};

/** The verbs with which a request, or a tool's summary, says what it does. */
const DEEDS = {
  read: "get show read fetch view retrieve see look list download compare check",
  search: "search find",
  create: "create add new make open post publish submit write",
  update: "update edit change modify set close reopen replace",
  delete: "delete remove drop erase",
};
const DEED_OF = new Map(
  Object.entries(DEEDS).flatMap(([deed, verbs]) => verbs.split(" ").map((verb) => [stemmer(verb), deed])),
);
const QUESTION = /^\s*(who|what|which|when|where|how|is|are|was|does|do|did|has|have)\b/i;

/** Such as users, members, reviewers and assignees. */
const PEOPLE = /\w{2}(ers|ors|ees)\b/;

const tokenize = (text: string): string[] =>
  text.split(/[^\p{L}\p{N}]+|(?<=\p{Ll})(?=\p{Lu})|(?=\p{sc=Han})|(?<=\p{sc=Han})/u);

function termOf(word: string): string | null {
  const plain = searchForm(word);
  return plain.length === 0 || FILLERS.has(plain) || plain === "s" ? null : stemmer(own(SPOKEN, plain) ?? plain);
}

const termsOf = (text: string): string[] => tokenize(text).flatMap((word) => termOf(word) ?? []);

export function rankerOf(tools: readonly ListedTool[]): Rank {
  const entries = tools.map(({ name, title, description, annotations }, id) => {
    const [first = "", rest] = description.split(/[.\n]\s+(.*)|\n(.*)/s).filter(Boolean);
    const summary = title ?? first;
    return {
      id,
      name,
      summary,
      rest: title ? description : rest,
      terms: termsOf(summary),
      isRead: annotations.readOnlyHint === true,
    };
  });
  const index = new MiniSearch({ fields: ["name", "summary", "rest"], tokenize, processTerm: termOf });
  index.addAll(entries);

  return (query) => {
    const [terms, asksWho] = [termsOf(query), /^\s*who\b/i.test(query)];
    const deed = QUESTION.test(query) ? "read" : DEED_OF.get(terms[0] ?? "");
    // Words only find the candidates. Of those, the best does what is asked, and is about nothing more.
    const fitOf = ({ terms: [verb = "", ...about], summary, isRead }: (typeof entries)[number]): number => {
      const doesIt =
        deed === undefined ? verb === terms[0] || DEED_OF.get(verb) === "create" : DEED_OF.get(verb) === deed;
      const isOfKind = isRead === (deed === "read" || deed === "search");
      const covered = (1 + about.filter((term) => terms.includes(term)).length) / (1 + about.length);
      return (
        (doesIt ? 1.5 : 1) *
        (asksWho && PEOPLE.test(summary) ? 2 : 1) *
        (isOfKind || (deed === undefined && terms.length < 2) ? 1 : 0.5) *
        (0.5 + covered)
      );
    };
    const found = index
      .search(terms.join(" "), {
        processTerm: (term) => term,
        prefix: (term) => term.length > 3,
        boost: { name: 2, summary: 3, rest: 1 },
      })
      .map(({ id, score }) => ({
        tool: tools[id] as ListedTool,
        score: score * fitOf(entries[id] as (typeof entries)[number]),
      }))
      .sort((a, b) => b.score - a.score);
    return [...new Set([...tools.filter(({ name }) => name === query.trim()), ...found.map(({ tool }) => tool)])];
  };
}
