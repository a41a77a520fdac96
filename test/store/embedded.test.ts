import { storeSuite } from "./store-suite.js";

storeSuite(async () => undefined);
