import { awaitApproval } from "./approval.js";
import { audit, beginAudit } from "./audit.js";
import { authorize, permittedTypes } from "./authorize.js";
import { cleanMarkup } from "./clean-markup.js";
import { clip } from "./clip.js";
import { dropIgnored } from "./drop-ignored.js";
import { dropUndeclared } from "./drop-undeclared.js";
import { checkGate, checkUnlocked } from "./gate.js";
import { keepSecrets } from "./keep-secrets.js";
import { mask } from "./mask.js";
import { limitRate } from "./rate-limit.js";
import { repairInput } from "./repair-input.js";
import { onlyLive, onlyOwned } from "./row-filters.js";
import { searchTexts } from "./search-texts.js";
import { limitTime } from "./time-limit.js";
import { checkToken } from "./token.js";
import { validateContent, validateInput, validateOutput } from "./validate.js";

/** Every guard, in the order in which a call meets them. */
export const GUARDS = {
  checkToken,
  checkGate,
  checkUnlocked,
  awaitApproval,
  limitRate,
  authorize,
  dropIgnored,
  repairInput,
  validateInput,
  limitTime,
  permittedTypes,
  onlyOwned,
  onlyLive,
  keepSecrets,
  cleanMarkup,
  searchTexts,
  dropUndeclared,
  mask,
  clip,
  validateOutput,
  validateContent,
  beginAudit,
  audit,
} as const;

export type Guards = typeof GUARDS;
