const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;

/** Source text that `literal` leaves as it is. */
export class Code {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

/** Plain data as TypeScript. This is the only way by which text from a spec gets into code. */
export function literal(value: unknown): string {
  if (value instanceof Code) return value.text;
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (typeof value === "object" && value !== null) return `{ ${members(value).join(", ")} }`;
  // Linters take `${` in a string for a slip, and invisible characters would hide from a review.
  return JSON.stringify(value).replace(
    /(?<=\$)\{|[\p{Cf}\p{Zl}\p{Zp}]/gu,
    (found) => `\\u{${found.codePointAt(0)?.toString(16)}}`,
  );
}

/** An object that the formatter keeps at one member a line. */
export function block(value: object): string {
  return members(value).length === 0 ? "{}" : `{\n${members(value).join(",\n")}\n}`;
}

export function propertyName(name: string): string {
  return IDENTIFIER.test(name) ? name : literal(name);
}

function members(value: object): string[] {
  return Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .map(([name, member]) => {
      const text = literal(member);
      // Written plainly, that one name would set the object's prototype.
      const key = name === "__proto__" ? `[${literal(name)}]` : propertyName(name);
      return member instanceof Code && text === key ? key : `${key}: ${text}`;
    });
}
