import { type AST, RegExpParser } from "@eslint-community/regexpp";

/** A counted repeat has states for each round that a text has reached, and they are kept. */
const MOST_STATES = 20_000;

/** The automaton cannot decide: the pattern has a back-reference, or the work is over its allowance. */
export class Undecided extends Error {}
/** One for all, since gathering a stack costs more than most matches. */
const UNDECIDED = new Undecided();

export interface Allowance {
  steps: number;
}

type Test = (text: string, at: number, allowance: Allowance) => boolean;

interface State {
  /** The character that it takes. */
  readonly takes?: Test;
  /** What must be so at this place. */
  readonly asserts?: Test;
  /** Makes the states that follow, when they are first reached. The last state of a match has none. */
  readonly follow?: () => State[];
  next?: State[];
  visit: number;
}

let visits = 0;

/**
 * Tests as `RegExp` does, but follows every way through the pattern at once, so it never goes back in the text. What
 * a character class or a word boundary means is left to `RegExp`. The flags must have `u`, and may have `i`.
 *
 * The test throws `Undecided`.
 */
export function automaton(source: string, flags: string): (text: string, allowance: Allowance) => boolean {
  const { alternatives } = new RegExpParser().parsePattern(source, 0, source.length, { unicode: true });
  const tests = new Map<AST.Node, Test>();
  let states = 0;

  const state = (follow?: () => State[], takes?: Test, asserts?: Test): State => {
    states++;
    return { takes, asserts, follow, next: undefined, visit: 0 };
  };
  const anyOf = (ways: readonly AST.Alternative[], then: State, isBackward: boolean): State =>
    state(() =>
      ways.map(({ elements }) =>
        (isBackward ? elements : elements.toReversed()).reduce((next, one) => stateOf(one, next, isBackward), then),
      ),
    );
  const repeat = (node: AST.Quantifier, done: number, then: State, isBackward: boolean): State => {
    const round: State = state(() => {
      if (done === node.max) return [then];
      if (states > MOST_STATES) throw UNDECIDED;
      const isEndless = done === node.min && node.max === Infinity;
      const again = stateOf(node.element, isEndless ? round : repeat(node, done + 1, then, isBackward), isBackward);
      return done < node.min ? [again] : [again, then];
    });
    return round;
  };
  const stateOf = (node: AST.Element, then: State, isBackward: boolean): State => {
    if (node.type === "Backreference" || (node.type === "Group" && node.modifiers)) return state(giveUp);
    if (node.type === "Quantifier") return repeat(node, 0, then, isBackward);
    if (node.type === "Group" || node.type === "CapturingGroup") return anyOf(node.alternatives, then, isBackward);
    const test = tests.get(node) ?? (node.type === "Assertion" ? assertion(node) : character(node.raw, flags));
    tests.set(node, test);
    return node.type === "Assertion" ? state(() => [then], undefined, test) : state(() => [then], test);
  };
  const assertion = (node: AST.Assertion): Test => {
    if (node.kind === "start") return (_, at) => at === 0;
    if (node.kind === "end") return (text, at) => at === text.length;
    if (node.kind !== "lookahead" && node.kind !== "lookbehind") return native(node.raw, flags);
    const isBackward = node.kind === "lookbehind";
    const start = anyOf(node.alternatives, state(), isBackward);
    return (text, at, allowance) => reachesEnd(start, text, at, isBackward, allowance) !== node.negate;
  };

  const here = anyOf(alternatives, state(), false);
  const later = state(
    () => [anywhere],
    () => true,
  );
  const anywhere: State = state(() => [later, here]);
  const isAnchored = alternatives.every(({ elements }) => elements[0]?.raw === "^");
  return (text, allowance) => reachesEnd(isAnchored ? here : anywhere, text, 0, false, allowance);
}

function giveUp(): never {
  throw UNDECIDED;
}

function reachesEnd(start: State, text: string, from: number, isBackward: boolean, allowance: Allowance): boolean {
  let [current, coming]: [State[], State[]] = [[start], []];
  for (let at = from; current.length > 0; ) {
    const visit = ++visits;
    const width = (text.codePointAt(isBackward ? at - 2 : at) ?? 0) > 0xffff ? 2 : 1;
    const to = isBackward ? at - width : at + width;
    const hasCharacter = to >= 0 && to <= text.length;
    for (let state = current.pop(); state; state = current.pop()) {
      if (--allowance.steps < 0) giveUp();
      if (state.visit === visit) continue;
      state.visit = visit;
      const { takes, asserts, follow } = state;
      if (!follow) return true;
      if (takes && !(hasCharacter && takes(text, isBackward ? to : at, allowance))) continue;
      if (asserts && !asserts(text, at, allowance)) continue;
      state.next ??= follow();
      for (const next of state.next) (takes ? coming : current).push(next);
    }
    const emptied = current;
    current = coming;
    coming = emptied;
    at = to;
  }
  return false;
}

function native(source: string, flags: string): (text: string, at: number) => boolean {
  const sticky = new RegExp(source, `${flags}y`);
  return (text, at) => {
    sticky.lastIndex = at;
    return sticky.test(text);
  };
}

function character(source: string, flags: string): Test {
  const test = native(source, flags);
  const ascii = Array.from({ length: 128 }, (_, code) => test(String.fromCharCode(code), 0));
  return (text, at) => {
    const code = text.charCodeAt(at);
    return code < 128 ? ascii[code] === true : test(text, at);
  };
}
