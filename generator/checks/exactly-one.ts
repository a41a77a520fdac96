import type { Reporter } from "../diagnostics/reporter.js";
import type { Path } from "../load/tree.js";

/** Whether `holder` has exactly one of the keys in `options`. Reports it if not. */
export function hasExactlyOne(holder: object, options: readonly string[], path: Path, report: Reporter): boolean {
  const found = Object.keys(holder).filter((key) => options.includes(key));
  const [first, second] = found;
  if (first && !second) return true;
  const details = { owner: path.join("."), found, options };
  if (second) report.atKey([...path, second], "exactly-one", details);
  else if (!options.some((key) => report.isLost([...path, key]))) report.atKey(path, "exactly-one", details);
  return false;
}
