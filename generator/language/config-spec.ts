import { KEYWORDS } from "../keywords/all-keywords.js";
import { FIELD_NAME, flag, keys, MOST_KEYS, named, text, VARIABLE } from "./building-blocks.js";

const SettingSpec = keys(
  "A setting.",
  {
    env: text("The environment variable that holds the value.", VARIABLE),
    ...(Object.fromEntries(KEYWORDS.flatMap((each) => (each.inSettings ? [[each.name, each.schema]] : []))) as object),
    description: text("Tells whoever runs the server what the setting is."),
    secret: flag("Masks the value wherever it appears in a reply, an error, the audit log or the log."),
  },
  ["env"],
);

export const ConfigSpec = named(
  "Settings that are read from the environment, checked at the start, and given to handlers as context.config.",
  FIELD_NAME,
  SettingSpec,
  { minProperties: 1, maxProperties: MOST_KEYS },
);
