import { flag, keys, named, text, VARIABLE } from "./building-blocks.js";
import { FIELD_KEYS, FIELD_NAME } from "./field-spec.js";

const { type, minLength, maxLength, pattern, format, minimum, maximum } = FIELD_KEYS;

const SettingSpec = keys(
  "A setting.",
  {
    env: text("The environment variable that holds the value.", VARIABLE),
    type,
    description: text("Tells whoever runs the server what the setting is."),
    enum: FIELD_KEYS.enum,
    default: FIELD_KEYS.default,
    minLength,
    maxLength,
    pattern,
    format,
    minimum,
    maximum,
    secret: flag("Masks the value wherever it appears in a reply, an error, the audit log or the log."),
  },
  ["env"],
);

export const ConfigSpec = named(
  "Settings that are read from the environment, checked at the start, and given to handlers as context.config.",
  FIELD_NAME,
  SettingSpec,
  { minProperties: 1, maxProperties: 500 },
);
