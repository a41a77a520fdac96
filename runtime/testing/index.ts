// All that a generated conformance test may import. Whatever is exported here is kept for good.

import { afterAll, beforeAll, describe, test } from "vitest";
import type { ServerDefinition } from "../definition/server.js";
import { shellWord } from "../text/shell-word.js";
import { PROPERTIES } from "./properties/all-properties.js";
import { countsOf } from "./report/text.js";
import { loadSource, type Outline, type SpecSource } from "./source.js";
import { DEFAULTS, Suite } from "./suite.js";

const NO_TIME_LIMIT = 0;

/** Declares a vitest test for each property. `toolwright test` checks the same ones, and takes options. */
export function conformance(server: ServerDefinition, source: SpecSource | Outline): void {
  const { name } = server.catalogue;
  describe(`${name} conforms to its spec`, () => {
    let suite: Suite | undefined;
    beforeAll(async () => {
      const [tested, spec] = loadSource(server, source);
      const runs = Number(process.env.TOOLWRIGHT_RUNS ?? DEFAULTS.runs);
      if (!Number.isInteger(runs) || runs < 1) throw new Error("TOOLWRIGHT_RUNS must be a whole number, from 1 up.");
      const command = `toolwright test ${shellWord(spec)} --seed ${DEFAULTS.seed}${runs === DEFAULTS.runs ? "" : ` --runs ${runs}`}`;
      suite = await Suite.open(tested, { ...DEFAULTS, runs, command });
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
