import { agreementSuite } from "./agreement-suite.js";
import { recordsSuite } from "./records-suite.js";
import { reportSuite } from "./report-suite.js";
import { rowsSuite } from "./rows-suite.js";

/** What must hold alike on every database. `newDatabase` gives nothing for the embedded store. */
export function rulesSuites(newDatabase: () => Promise<string | undefined>) {
  for (const suite of [rowsSuite, agreementSuite, recordsSuite, reportSuite]) suite(newDatabase);
}
