import { isDeepStrictEqual } from "node:util";
import { shownValue } from "./report/shown-value.js";

/** The server did what its spec does not allow. The message says what was expected. */
export class Mismatch extends Error {
  readonly actual: string;

  constructor(expected: string, actual: unknown) {
    super(expected);
    this.actual = typeof actual === "string" ? actual : shownValue(actual);
  }
}

/** A tool failed outright. Every other property would only meet the same failure. */
export class Crash extends Mismatch {}

export function demand(isSo: unknown, expected: string, actual: unknown): asserts isSo {
  if (!isSo) throw new Mismatch(expected, actual);
}

export function demandEqual(what: string, expected: unknown, actual: unknown): void {
  if (!isDeepStrictEqual(expected, actual)) throw new Mismatch(`${what} ${shownValue(expected)}`, actual);
}
