import type { Property } from "../property.js";
import { ACCOUNTS } from "./accounts.js";
import { AUDIT } from "./audit.js";
import { CALLERS_AT_ONCE } from "./callers-at-once.js";
import { CATALOGUE } from "./catalogue.js";
import { CLIPPING } from "./clipping.js";
import { CONFIRMATION } from "./confirmation.js";
import { FAULTY_HANDLERS } from "./faulty-handlers.js";
import { GATES } from "./gates.js";
import { HTML } from "./html.js";
import { INVALID_INPUT } from "./invalid-input.js";
import { MATRIX } from "./matrix.js";
import { MIXED_LISTS } from "./mixed-lists.js";
import { MODEL } from "./model.js";
import { PAGING } from "./paging.js";
import { PROTOCOL } from "./protocol.js";
import { QUERIES } from "./queries.js";
import { RATE_LIMIT } from "./rate-limit.js";
import { REQUESTS } from "./requests.js";
import { RULES_PROPERTY } from "./rules.js";
import { SECRETS } from "./secrets.js";
import { VALID_INPUT } from "./valid-input.js";

/** The gates come last, since they leave the store encrypted and every front end with an old token. */
export const PROPERTIES: readonly Property[] = [
  VALID_INPUT,
  INVALID_INPUT,
  MATRIX,
  MIXED_LISTS,
  ACCOUNTS,
  RULES_PROPERTY,
  QUERIES,
  REQUESTS,
  CATALOGUE,
  CONFIRMATION,
  SECRETS,
  MODEL,
  PAGING,
  CLIPPING,
  HTML,
  AUDIT,
  FAULTY_HANDLERS,
  RATE_LIMIT,
  PROTOCOL,
  CALLERS_AT_ONCE,
  GATES,
];
