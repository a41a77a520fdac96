// A decimal is text with the format `decimal`, so no digit passes through a floating-point number.

export const DECIMAL: RegExp = /^(-?)(\d+)(?:\.(\d+))?$/;

/** Text that sorts by code point as the numbers do, and is the same for two spellings of one number. */
export function decimalKey(text: string): string {
  const [, sign, whole, fraction = ""] = DECIMAL.exec(text) ?? [];
  if (whole === undefined) return text;
  const leading = whole.replace(/^0+/, "");
  const digits = leading + fraction.slice(0, [...fraction].findLastIndex((digit) => digit !== "0") + 1);
  const key = String(leading.length).padStart(3, "0") + digits;
  // The last character puts -1 after -1.5.
  return sign && digits ? `n${key.replace(/\d/g, (digit) => String(9 - Number(digit)))}~` : `p${key}`;
}

/** The shortest digits that give the number back, without an exponent. */
export function decimalText(value: number): string {
  const [, sign = "", first = "", rest = "", power] = /^(-?)(\d)\.?(\d*)e(.+)$/.exec(String(value)) ?? [];
  if (power === undefined) return String(value);
  const zeros = Number(power);
  return sign + (zeros > 0 ? first + rest.padEnd(zeros, "0") : `0.${"0".repeat(-zeros - 1)}${first}${rest}`);
}

/** For each bound of a number, whether a decimal keeps to it. */
export const DECIMAL_BOUNDS: Readonly<Record<string, (key: string, bound: string) => boolean>> = {
  minimum: (key, bound) => key >= bound,
  maximum: (key, bound) => key <= bound,
  exclusiveMinimum: (key, bound) => key > bound,
  exclusiveMaximum: (key, bound) => key < bound,
};
