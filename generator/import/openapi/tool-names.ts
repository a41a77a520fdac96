import { SEARCH_TOOLS } from "../../language/server-spec.js";
import { NameBook, snakeName } from "../names.js";
import type { Operation } from "./operations.js";

const LONGEST = 40;
const FILLER = /^(a|an|the|for|of|in|on|to|from|by|with|and|or|using|api|controller)$/;
const VERB =
  /^(get|list|create|update|delete|set|add|remove|check|enable|disable|put|post|patch|replace|search|cancel|start|stop)$/;
const SHORT = new Map(
  `organization:org organizations:orgs organisation:org repository:repo repositories:repos configuration:config
  configurations:configs environment:env environments:envs application:app applications:apps authenticated:auth
  authentication:auth information:info administrator:admin specification:spec statistics:stats reference:ref
  parameters:params permissions:perms database:db databases:dbs management:mgmt identifier:id properties:props`
    .split(/\s+/)
    .map((pair) => pair.split(":") as [string, string]),
);
/** Enough to try every way of dropping three words of twelve. */
const MOST_TRIES = 300;

/** A distinct name for each operation. One that fits is kept, and no shortened one takes it. */
export function toolNames(operations: readonly Operation[]): string[] {
  const book = new NameBook();
  for (const name of SEARCH_TOOLS) book.claim(name);
  const whole = operations.map((operation) => snakeName(wordsOf(operation), operation.method.toLowerCase(), 400));
  const uses = new Map<string, number>();
  for (const word of whole.flatMap((name) => abbreviated(name.split("_")))) uses.set(word, (uses.get(word) ?? 0) + 1);

  const kept = whole.map((name) => (name.length <= LONGEST && !book.has(name) ? book.claim(name) : undefined));
  return whole.map((name, at) => {
    if (kept[at] !== undefined) return kept[at];
    let tries = 0;
    let first: string | undefined;
    for (const form of name.length > LONGEST ? shorter(name.split("_"), uses) : []) {
      first ??= form;
      if (!book.has(form)) return book.claim(form);
      if (++tries === MOST_TRIES) break;
    }
    return book.claim(first ?? snakeName(name, "tool"));
  });
}

function wordsOf({ id, method, path }: Operation): string {
  if (id !== undefined && /[A-Za-z]/.test(id)) return id;
  return `${method.toLowerCase()} ${path.replace(/\{([^}]*)\}$/, "by $1").replace(/\{[^}]*\}/g, "")}`;
}

const abbreviated = (words: readonly string[]): string[] => words.map((word) => SHORT.get(word) ?? word);

/** The forms that fit, best first. Words go in the order of how little they tell this name from the others. */
function* shorter(whole: readonly string[], uses: ReadonlyMap<string, number>): Generator<string> {
  const words = abbreviated(whole);
  const verb = words.findIndex((word) => VERB.test(word));
  const worth = (word: string, at: number): number => {
    if (at === verb) return 5;
    if (FILLER.test(word)) return 0;
    if (words.slice(at + 1).some((later) => later.replace(/s$/, "") === word.replace(/s$/, ""))) return 1;
    // What comes before the verb is mostly the tag, and the end says what it acts on.
    return (at < verb ? 2 : at === words.length - 1 ? 4 : 3) + 1 / (1 + (uses.get(word) ?? 0));
  };
  const order = words.map((word, at) => ({ at, worth: worth(word, at) })).sort((a, b) => a.worth - b.worth);
  let steps = 0;
  function* without(dropped: readonly number[], from: number): Generator<string> {
    const name = words.filter((_, at) => !dropped.includes(at)).join("_");
    if (name.length <= LONGEST) return yield* /^[a-z]/.test(name) ? [name] : [];
    for (const [step, { at }] of order.entries())
      if (step >= from && steps++ < 10 * MOST_TRIES) yield* without([...dropped, at], step + 1);
  }
  yield* without([], 0);
}
