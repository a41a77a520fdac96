import { ERRORS } from "./errors.js";
import { FRAME } from "./frame.js";
import { MANAGING } from "./managing.js";
import { MISTAKES } from "./mistakes.js";
import { OUTSIDE_WORDS } from "./outside.js";
import { RECORDS } from "./records.js";
import { RULE_WORDS } from "./rules.js";

/** The console's own English, in Simplified Chinese. */
export const CHINESE: Readonly<Record<string, string>> = {
  ...ERRORS,
  ...OUTSIDE_WORDS,
  ...MISTAKES,
  ...FRAME,
  ...RECORDS,
  ...MANAGING,
  ...RULE_WORDS,
};
