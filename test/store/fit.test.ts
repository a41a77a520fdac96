import { fitSuite } from "./fit-suite.js";

fitSuite(async () => undefined);
