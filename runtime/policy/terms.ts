// The generator takes values from no other folder of the runtime, and must agree with it on these.

export { VERBS } from "../definition/policy.js";
export { comparable, compareValues } from "../schema/comparison.js";
export { DECIMAL, decimalText } from "../schema/decimal.js";
export { MASK } from "../text/mask.js";
