import { mentions } from "../text/mentions.js";
import { type Condition, own, type Values } from "./schema.js";

/** Whether an annotation such as `secret` applies to a field of `holder`. */
export function holds(condition: true | Condition | undefined, holder: Values): boolean {
  if (condition === undefined || condition === true) return condition === true;
  const sibling = own(holder, condition.field);
  if ("is" in condition) return condition.is.some((value) => value === sibling);
  return typeof sibling === "string" && mentions(sibling, condition.mentions);
}
