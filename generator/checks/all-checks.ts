import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import { checkQuestions } from "./arguments.js";
import { checkCatalogueSize } from "./catalogue-size.js";
import { checkClaims } from "./claims.js";
import { checkClientLimits } from "./client-limits.js";
import { checkConditions } from "./conditions.js";
import { checkConfig } from "./config.js";
import { checkDatabaseNames } from "./database-names.js";
import { checkFieldKeywords } from "./field-keywords.js";
import { checkFieldTypes } from "./field-types.js";
import { checkHints } from "./hints.js";
import { checkKeptNulls } from "./kept-nulls.js";
import { checkLabels } from "./labels.js";
import { checkMembers } from "./members.js";
import { checkMixedKeys } from "./mixed-keys.js";
import { checkNameCollisions } from "./name-collisions.js";
import { checkOnDelete } from "./on-delete.js";
import { checkPatterns } from "./patterns.js";
import { checkRanges } from "./ranges.js";
import { checkReferences } from "./references.js";
import { checkRenamedValues, checkRenames } from "./renames.js";
import { checkRequiredFields } from "./required-fields.js";
import { checkReservedNames } from "./reserved-names.js";
import { checkResources } from "./resources.js";
import { checkRoles } from "./roles.js";
import { checkRules } from "./rules.js";
import { checkSearches } from "./searches.js";
import { checkServices } from "./services.js";
import { checkSources } from "./sources.js";
import { checkTables } from "./tables.js";
import { checkTimeouts } from "./timeouts.js";
import { checkTitles } from "./titles.js";
import { checkToolNameClashes, checkToolVerbs } from "./tool-verbs.js";
import { checkTransports } from "./transports.js";
import { checkTypeExpansion } from "./type-expansion.js";
import { checkUncallableTools } from "./uncallable-tools.js";
import { checkUnique } from "./unique.js";
import { checkWrittenValues } from "./written-values.js";

export type Check = (draft: Draft, report: Reporter) => void;

/** A check passes over what an earlier one has found to be wrong, so causes come before their effects. */
export const CHECKS: readonly Check[] = [
  checkTransports,
  checkTimeouts,
  checkFieldTypes,
  checkTypeExpansion,
  checkFieldKeywords,
  checkConfig,
  checkMembers,
  checkKeptNulls,
  checkRanges,
  checkLabels,
  checkPatterns,
  checkWrittenValues,
  checkConditions,
  checkReferences,
  checkNameCollisions,
  checkReservedNames,
  checkRenames,
  checkToolVerbs,
  checkTables,
  checkSources,
  checkServices,
  checkMixedKeys,
  checkToolNameClashes,
  checkRequiredFields,
  checkTitles,
  checkRoles,
  checkResources,
  checkClaims,
  checkRules,
  checkUnique,
  checkOnDelete,
  checkRenamedValues,
  checkQuestions,
  checkSearches,
  checkUncallableTools,
  checkHints,
  checkClientLimits,
  checkDatabaseNames,
  checkCatalogueSize,
];
