// All that a generated conformance test may import. Whatever is exported here is kept for good.

import { existsSync } from "node:fs";
import { afterAll, beforeAll, describe, test } from "vitest";
import type { Outline } from "../definition/outline.js";
import type { ServerDefinition } from "../definition/server.js";
import { PROPERTIES } from "./properties/all-properties.js";
import { countsOf } from "./report/text.js";
import { DEFAULTS, Suite } from "./suite.js";
import { testedOf } from "./tested.js";

const NO_TIME_LIMIT = 0;

/** Declares a vitest test for each property. `toolwright test` checks the same ones, and takes options. */
export function conformance(server: ServerDefinition, outline: Outline): void {
  const { name, command } = server.catalogue;
  // Generated code is the same wherever its spec lies, so it cannot say where that is.
  const spec = [`spec/${command}`, "spec"].find(existsSync) ?? "SPEC";

  describe(`${name} conforms to its spec`, () => {
    let suite: Suite | undefined;
    beforeAll(async () => {
      suite = await Suite.open(testedOf(server, outline), {
        ...DEFAULTS,
        command: `toolwright test ${spec} --seed ${DEFAULTS.seed}`,
      });
    }, NO_TIME_LIMIT);
    afterAll(async () => {
      if (suite) process.stdout.write(`${name}: ${countsOf(suite.verdicts)}\n`);
      await suite?.close();
    });

    for (const property of PROPERTIES) {
      test(property.name, { timeout: NO_TIME_LIMIT }, async ({ skip }) => {
        const { status, failures, reason } = await (suite as Suite).check(property);
        if (status === "skipped") skip(reason);
        if (failures.length > 0) throw new Error(failures.join("\n\n"));
      });
    }
  });
}
