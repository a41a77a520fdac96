import type { Cell } from "../../runtime/definition/policy.js";
import type { RuleEntry } from "../../runtime/definition/rule.js";
import { VERBS } from "../../runtime/policy/terms.js";
import type { Scalar } from "../../runtime/schema/schema.js";
import type { Path } from "../load/tree.js";
import type { RuleSpec, TestSpec } from "./rule-spec.js";

export interface WrittenOperand {
  readonly written: Scalar;
  readonly path: Path;
}

export interface DraftEntry extends Pick<RuleEntry, "key" | "operator"> {
  /** That of its key. */
  readonly path: Path;
  /** It was written as one value, with no operator. */
  readonly isEquality: boolean;
  readonly operands: readonly WrittenOperand[];
}

export type DraftTest = readonly (readonly DraftEntry[])[];

/** A rule with its shorthands written out. */
export interface DraftRule {
  readonly name: string;
  readonly path: Path;
  readonly spec: RuleSpec;
  /** Those that it names which exist, in the matrix's order. */
  readonly cells: readonly Cell[];
  readonly rows: DraftTest | undefined;
  readonly arguments: DraftTest | undefined;
}

export function readRule(name: string, spec: RuleSpec, resources: readonly string[]): DraftRule {
  const path = ["permissions", "rules", name];
  const named = new Set(spec.on);
  const cells = resources.flatMap((resource) =>
    VERBS.map((verb): Cell => `${verb}:${resource}`).filter((cell) => named.has(cell) || named.has(resource)),
  );
  return {
    name,
    path,
    spec,
    cells,
    rows: spec.rows && readTest(spec.rows, [...path, "rows"]),
    arguments: spec.arguments && readTest(spec.arguments, [...path, "arguments"]),
  };
}

function readTest(test: TestSpec, testPath: Path): DraftTest {
  return placed(test, testPath).map(([entries, at]) =>
    Object.entries(entries).flatMap(([key, value]): DraftEntry[] => {
      const path = [...at, key];
      if (typeof value !== "object")
        return [{ key, path, operator: "in", isEquality: true, operands: [{ written: value, path }] }];
      return Object.entries(value).map(([operator, operands]) => ({
        key,
        path,
        operator: operator as RuleEntry["operator"],
        isEquality: false,
        operands: placed<Scalar>(operands, [...path, operator]).map(([written, path]) => ({ written, path })),
      }));
    }),
  );
}

/** One value or a list of them, each with its path. */
function placed<T>(written: T | readonly T[], path: Path): [T, Path][] {
  return Array.isArray(written) ? written.map((each, at) => [each, [...path, at]]) : [[written as T, path]];
}
