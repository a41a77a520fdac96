import { isDeepStrictEqual } from "node:util";

/** The server did what its spec does not allow. */
export class Mismatch extends Error {
  readonly expected: unknown;
  readonly actual: unknown;

  constructor(expected: unknown, actual: unknown) {
    super("The server does not do what its spec says.");
    this.expected = expected;
    this.actual = actual;
  }
}

/** A tool failed outright. Every other property would only meet the same failure. */
export class Crash extends Mismatch {}

export function demand(isSo: unknown, expected: string, actual: unknown): asserts isSo {
  if (!isSo) throw new Mismatch(expected, actual);
}

export function demandEqual(expected: unknown, actual: unknown): void {
  if (!isDeepStrictEqual(expected, actual)) throw new Mismatch(expected, actual);
}
