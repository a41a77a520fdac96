import { expect, test } from "vitest";
import { breachesIn } from "../../scripts/import-rules.js";

test.each([
  ["generator/a.ts", 'import type { A } from "../runtime/a.js";', true],
  ["generator/a.ts", 'import { a } from "../runtime/a.js";', false],
  ["runtime/a.ts", 'export { a } from "../generator/a.js";', false],
  ["runtime/a.ts", 'export * as A from "../generator/a.js";', false],
  ["runtime/a.ts", 'await import("ts-morph");', false],
  ["runtime/a.ts", 'import "./testing/kit.js";', false],
  ["runtime/testing/kit.ts", 'import "fast-check"; import "../a.js";', true],
  ["runtime/a.hbs", "Made for Novara", false],
  ["servers/x/a.ts", 'import "toolwright/runtime"; import type { A } from "../../generated/x/a.js";', true],
  ["servers/x/a.ts", 'import { a } from "../../generated/x/a.js";', false],
  ["servers/x/a.ts", 'import type { A } from "../../runtime/a.js";', false],
  ["generated/x/conformance.test.ts", 'import "toolwright/testing";', true],
  ["generated/x/server.ts", 'import "toolwright/testing";', false],
])("%s with %s is allowed: %s", (path, text, isAllowed) => {
  expect(breachesIn(path, text, ["novara"])).toHaveLength(isAllowed ? 0 : 1);
});
