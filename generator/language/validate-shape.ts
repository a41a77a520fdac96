import { Ajv, type ErrorObject, type ValidateFunction } from "ajv";
import type { Reporter } from "../diagnostics/reporter.js";
import { entryAt, type Path, plainData, type TreeMap } from "../load/tree.js";
import { reportShapeError } from "./shape-errors.js";
import { SPEC_VERSION, Spec } from "./spec.js";

let validate: ValidateFunction | undefined;

/**
 * Holds the spec to its schema, and returns it without the parts that fail, so that the checks can trust the type of
 * all that is left. Returns nothing for another version of the language, whose rules are unknown.
 */
export function validateShape(root: TreeMap, report: Reporter): Spec | undefined {
  const data = plainData(root) as Record<string, unknown>;
  if (Number.isInteger(data.specVersion) && data.specVersion !== SPEC_VERSION) {
    report.atValue(["specVersion"], "unsupported-version", { found: data.specVersion, supported: SPEC_VERSION });
    return undefined;
  }
  validate ??= compileSchema();
  validate(data);
  const errors = withoutEchoes(validate.errors ?? []);
  const unusable: Path[] = [];
  // Missing keys go last, since a misspelt key accounts for one.
  for (const error of errors.toSorted((a, b) => Number(a.keyword === "required") - Number(b.keyword === "required"))) {
    const path = pathOf(error);
    const part = reportShapeError(error, path, entryAt(root, path).tree, report);
    if (part) unusable.push(part);
  }
  for (const path of unusable) report.lose(prune(data, path));
  return data as Spec;
}

function compileSchema(): ValidateFunction {
  // It runs once, so the time to compile it counts for more than its speed.
  const ajv = new Ajv({
    allErrors: true,
    verbose: true,
    strict: false,
    strictNumbers: true,
    meta: false,
    validateSchema: false,
    code: { optimize: false },
  });
  return ajv.compile(Spec);
}

/** Ajv reports a bad name twice, and a value of the wrong type again for not being in its enum. */
function withoutEchoes(errors: readonly ErrorObject[]): ErrorObject[] {
  const mistyped = new Set(errors.filter(({ keyword }) => keyword === "type").map(({ instancePath }) => instancePath));
  return errors.filter(
    ({ keyword, instancePath, propertyName }) =>
      propertyName === undefined && (keyword === "type" || !mistyped.has(instancePath)),
  );
}

function pathOf({ instancePath }: ErrorObject): string[] {
  return instancePath
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** Removes the value at `path`, or the whole list that holds it, since the other items could not keep their paths. */
function prune(data: Record<string, unknown>, path: Path): Path {
  let holder = data;
  for (const [index, step] of path.entries()) {
    const value = holder[step];
    if (value === undefined) break;
    if (index === path.length - 1 || Array.isArray(value)) {
      delete holder[step];
      return path.slice(0, index + 1);
    }
    holder = value as Record<string, unknown>;
  }
  return path;
}
