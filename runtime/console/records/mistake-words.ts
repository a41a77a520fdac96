import type { Visit } from "../../definition/console.js";
import type { Mistake } from "../../schema/mistakes.js";

type Translate = Visit["t"];

/** What a person is told under the field that is wrong. */
export function wordMistake({ rule, setting }: Mistake, t: Translate): string {
  const [count, bound] = [{ count: setting }, { bound: setting }];
  switch (rule) {
    case "required":
    case "notBlank":
      return t("Fill this in.");
    case "minLength":
      return t("Use at least {count} character.|Use at least {count} characters.", count);
    case "maxLength":
      return t("Use at most {count} character.|Use at most {count} characters.", count);
    case "minItems":
      return t("Add at least {count} row.|Add at least {count} rows.", count);
    case "maxItems":
    case "maxProperties":
      return t("Keep at most {count} row.|Keep at most {count} rows.", count);
    case "minimum":
      return t("Enter {bound} or more.", bound);
    case "maximum":
      return t("Enter {bound} or less.", bound);
    case "exclusiveMinimum":
      return t("Enter more than {bound}.", bound);
    case "exclusiveMaximum":
      return t("Enter less than {bound}.", bound);
    case "enum":
    case "const":
      return t("Choose one of the options.");
    case "pattern":
      return t("This must match the pattern {pattern}.", { pattern: setting });
    case "format":
      return wordFormat(setting, t);
    case "type":
      return wordType(setting, t);
    case "references":
      return t("That is no longer there. Choose another.");
    case "mask":
      return t("The stars stand for a stored secret, and it is not clear which. Type the value itself.");
    case "unmasks":
      return t("This change would show the stored secret. Type a new value along with it.");
    case "htmlDepth":
      return t("This HTML is nested too deeply.");
    case "cleaned":
      return t("Once its HTML is cleaned, this does not fit. {why}", { why: wordMistake(setting as Mistake, t) });
    case "storable":
    case "storableJson":
      return t("This holds something that cannot be stored.");
    case "more":
      return t("More is wrong than is marked here.");
    default:
      return t("This is not a value that the field takes.");
  }
}

function wordFormat(format: unknown, t: Translate): string {
  if (format === "email") return t("Enter an email address.");
  if (format === "decimal") return t("Enter a number.");
  if (format === "uri" || format === "url")
    return t("Enter a whole address, such as {example}.", { example: "https://example.org" });
  if (format === "date") return t("Enter a date, such as {example}.", { example: "2026-01-31" });
  if (format === "date-time")
    return t("Enter a date and a time, such as {example}.", { example: "2026-01-31T09:30:00Z" });
  return t("This must have the format {format}.", { format });
}

function wordType(type: unknown, t: Translate): string {
  if (type === "integer") return t("Enter a whole number.");
  if (type === "number") return t("Enter a number.");
  return type === "object" ? t("Enter a JSON object.") : t("This is not a value that the field takes.");
}
