/** `LONG=1` adds the cases that repeat a test in one more setting, for which CI has no time. */
export const IS_LONG = process.env.LONG === "1";
