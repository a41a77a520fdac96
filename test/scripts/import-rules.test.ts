import { expect, test } from "vitest";
import { breachesIn } from "../../scripts/import-rules.js";

test.each([
  ["generator/a.ts", 'import type { A } from "../runtime/a.js";', true],
  ["generator/a.ts", 'import { a } from "../runtime/a.js";', false],
  ["runtime/core/a.ts", 'export { a } from "../../generator/a.js";', false],
  ["runtime/core/a.ts", 'export * as A from "../../generator/a.js";', false],
  ["runtime/core/a.ts", 'await import("ts-morph");', false],
  ["runtime/core/a.ts", 'import "../testing/kit.js";', false],
  ["runtime/testing/kit.ts", 'import "fast-check"; import "../core/a.js";', true],
  ["runtime/store/a.ts", 'import "../core/a.js"; import "./b.js";', true],
  ["runtime/core/a.ts", 'import type { A } from "../store/a.js";', false],
  ["runtime/core/a.ts", 'type A = import("../index.js").A;', false],
  ["runtime/unlisted/a.ts", "", false],
  ["generator/a.ts", 'import { a } from "../runtime/policy/a.js";', true],
  ["runtime/core/a.hbs", "Made for Novara", false],
  ["servers/x/a.ts", 'import "toolwright/runtime"; import type { A } from "../../generated/x/a.js";', true],
  ["servers/x/a.ts", 'import { a } from "../../generated/x/a.js";', false],
  ["servers/x/a.ts", 'import type { A } from "../../runtime/a.js";', false],
  ["generated/x/conformance.test.ts", 'import "toolwright/testing";', true],
  ["generated/x/server.ts", 'import "toolwright/testing";', false],
])("%s with %s is allowed: %s", (path, text, isAllowed) => {
  expect(breachesIn(path, text, ["novara"])).toHaveLength(isAllowed ? 0 : 1);
});
