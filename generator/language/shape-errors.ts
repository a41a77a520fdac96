import type { ErrorObject } from "ajv";
import type { Reporter } from "../diagnostics/reporter.js";
import { didYouMean, nearest, quote } from "../diagnostics/wording.js";
import type { Path, Tree } from "../load/tree.js";

const TYPE_NAMES: Readonly<Record<string, string>> = {
  string: "text",
  integer: "a whole number",
  number: "a number",
  boolean: "true or false",
  array: "a list",
  object: "a map",
};

/** Says in the spec's words what Ajv found at `path`. Returns the path of the part that cannot be kept, if any. */
export function reportShapeError(error: ErrorObject, path: Path, tree: Tree, report: Reporter): Path | undefined {
  const { keyword, params, parentSchema: schema = {} } = error;
  const owner = path.join(".") || "the spec";
  const labelled = labelledValues(error, path, tree);
  if (labelled) {
    if (!report.isFlawed(labelled)) report.atKey(labelled, "misplaced-label", { owner: labelled.join(".") });
    return labelled;
  }
  if (keyword === "additionalProperties") {
    return reportUnknownKey(params.additionalProperty, Object.keys(schema.properties), path, tree, report);
  }
  if (keyword === "required") {
    const key: string = params.missingProperty;
    const meaning = schema.properties[key].description;
    if (!report.isLost([...path, key])) report.atKey(path, "missing-key", { owner, key, meaning });
    return [...path, key];
  }
  if (keyword === "propertyNames") {
    const name: string = params.propertyName;
    report.atKey([...path, name], "bad-name", { name, owner, form: schema.propertyNames.patternErrorMessage });
    return undefined;
  }
  if (keyword === "type") reportWrongType(error, path, tree, report);
  else if (keyword === "uniqueItems") {
    const index = Math.max(params.i, params.j);
    const problem = `has ${quote((error.data as unknown[])[index])} twice.`;
    report.atValue([...path, index], "bad-value", { owner, problem, allowed: "each item once" });
  } else report.atValue(path, "bad-value", { owner, ...brokenRule(error) });
  return path;
}

/** Where an author has tried to label an enum's values: inside `enum`, inside `label`, or under a key like `labels`. */
function labelledValues(
  { keyword, params, parentSchema, data }: ErrorObject,
  path: Path,
  tree: Tree,
): Path | undefined {
  if (keyword === "type" && tree.kind === "map") {
    if (path.at(-1) === "enum") return path;
    return path.at(-2) === "enum" && /^\d+$/.test(String(path.at(-1))) ? path.slice(0, -1) : undefined;
  }
  if (keyword !== "additionalProperties") return undefined;
  const name: string = params.additionalProperty;
  if (parentSchema?.properties.labels) return /^(enum|value)_?labels?$/i.test(name) ? [...path, name] : undefined;
  const inner = (data as Record<string, object | null>)[name];
  return parentSchema?.properties.zh && path.at(-1) === "label" && inner && typeof inner === "object"
    ? path
    : undefined;
}

function reportUnknownKey(name: string, known: string[], parent: Path, tree: Tree, report: Reporter): Path {
  const path = [...parent, name];
  const value = tree.kind === "map" ? tree.entries.get(name) : undefined;
  const hasNoColon = value !== undefined && value.tree.at.offset === value.keyAt.offset;
  const guess = nearest(name, known);
  if (hasNoColon && known.includes("description") && !guess) report.atKey(path, "comma-in-text", { rest: name });
  else report.atKey(path, "unknown-key", { name, known, owner: parent.join(".") || "the spec" });
  if (guess) report.lose([...parent, guess]);
  return path;
}

function reportWrongType(
  { params, parentSchema: schema }: ErrorObject,
  path: Path,
  tree: Tree,
  report: Reporter,
): void {
  const owner = path.join(".");
  const types: string[] = [params.type].flat();
  if (tree.kind === "leaf" && tree.value !== null && types.length === 1 && types[0] === "string") {
    const form = schema?.pattern === "\\S" ? undefined : schema?.patternErrorMessage;
    report.atValue(path, "needs-quotes", { owner, written: tree.written, readAs: `a ${typeof tree.value}`, form });
    return;
  }
  const expected = types.map((type) => TYPE_NAMES[type]).join(", or ");
  const found = tree.kind === "leaf" ? (tree.value === null ? "empty" : quote(tree.value)) : `a ${tree.kind}`;
  report.atValue(path, "wrong-type", { owner, expected, found, meaning: schema?.description ?? "" });
}

function brokenRule({ keyword, params, data, parentSchema: schema }: ErrorObject): {
  problem: string;
  allowed: string;
} {
  const problem = `cannot be ${quote(data)}.`;
  switch (keyword) {
    case "enum": {
      const known: string[] = params.allowedValues.map(String);
      const allowed = known.length > 1 ? `one of ${known.join(", ")}` : known.join("");
      return { problem: problem + (typeof data === "string" ? didYouMean(data, known) : ""), allowed };
    }
    case "minimum":
    case "maximum":
      return { problem, allowed: `a number from ${schema?.minimum} to ${schema?.maximum}` };
    case "minItems":
    case "minProperties":
      return { problem: "is empty.", allowed: "at least one entry" };
    case "maxProperties":
      return { problem: "has too many entries.", allowed: `at most ${params.limit}` };
    default:
      return { problem, allowed: schema?.patternErrorMessage };
  }
}
