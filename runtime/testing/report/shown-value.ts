import { isValues } from "../../schema/schema.js";
import { shorten } from "../../text/code-points.js";

const LONGEST_TEXT = 120;

/** JSON with long text cut short. What JSON would hide or cannot write, such as NaN, is shown as itself. */
export function shownValue(value: unknown, holders: readonly unknown[] = []): string {
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "string") {
    const isLong = value.length > LONGEST_TEXT;
    return JSON.stringify(isLong ? `${shorten(value, 40)} (${[...value].length} characters)` : value);
  }
  if (holders.includes(value)) return "(itself)";
  const inner = (part: unknown): string => shownValue(part, [...holders, value]);
  if (Array.isArray(value)) return `[${Array.from(value, inner).join()}]`;
  if (!isValues(value)) return Object.is(value, -0) ? "-0" : String(value);
  if (typeof value.toJSON === "function") return inner(value.toJSON());
  const entries = Object.entries(value).map(([name, part]) => `${JSON.stringify(name)}:${inner(part)}`);
  return `{${entries.join()}}`;
}
