import { rulesSuites } from "./all-suites.js";

rulesSuites(async () => undefined);
