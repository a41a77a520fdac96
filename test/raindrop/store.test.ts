import { openReader } from "./reader.js";
import { storeSuite } from "./store-suite.js";

storeSuite(async () => {
  const reader = await openReader();
  return [reader, reader];
});
