import fc from "fast-check";
import { expect, test } from "vitest";
import { readRule } from "../../generator/language/rule.js";
import { ruleModel } from "../../generator/model/rule-model.js";
import { withAccess } from "../../runtime/records/access.js";
import { brokenRule } from "../../runtime/records/row-rules.js";
import { countRows } from "../../runtime/records/where.js";
import { createRow } from "../../runtime/records/write-row.js";
import { readRules, rowPasses } from "../../runtime/testing/oracle/rules.js";
import { hostOf } from "../harness/host.js";
import { served } from "../store/library.js";
import { titlesOf } from "./calls.js";
import { CLAIMS, claims, declared, rows, tests } from "./generated-rules.js";

export function agreementSuite(newDatabase: () => Promise<string | undefined>) {
  test("the SQL filter, the check in memory and the suite's oracle agree on generated rules", async () => {
    const server = await served(`specVersion: 1
server: { name: rows, version: 1.0.0, http: {} }
records:
  row: { fields: { title: { type: string, summary: true }, ${declared(String)} } }
tools:
  list: { description: List., list: row }
permissions:
  ${CLAIMS}
  roles: { all: { read: all } }
  rateLimit: { calls: 100000 }
  rules: { indexed: { on: [row], rows: { team: $claims.team, open: true } } }`);
    const running = await hostOf(server, { database: await newDatabase() });
    const { recordStore } = running.host;
    const [record] = server.records;
    const stored = await withAccess(recordStore, "ada", async (access) => {
      const samples = fc.sample(rows, { seed: 1, numRuns: 40 });
      return Promise.all(samples.map((fields, at) => createRow(access, record, { ...fields, title: `${at}` })));
    });

    const counts = { some: 0, none: 0 };
    const agree = async (written: object[], known: Record<string, unknown>) => {
      const rules = Object.fromEntries(written.map((test, at) => [`r${at}`, { on: ["row"], rows: test }]));
      server.policy.rules = Object.entries(rules).map(([name, rule]) => ruleModel(readRule(name, rule, ["row"])));
      const caller = { account: "ada", role: "all", claims: known };
      const titles = (isPassed: (row: (typeof stored)[0]) => boolean) =>
        stored
          .filter(isPassed)
          .map(({ fields }) => fields.title)
          .sort();
      const expected = titles(({ fields }) =>
        rowPasses({ ...caller, rules: readRules(rules) }, "read", { record, values: fields }),
      );

      expect((await titlesOf(running, caller, "list", { limit: 15 })).sort(), "in branches").toEqual(expected);
      await withAccess(recordStore, "ada", async (access) => {
        expect(await countRows({ ...access, caller }, record, []), "as one filter").toBe(expected.length);
        expect(
          titles((row) => !brokenRule({ ...access, caller }, "read", row)),
          "in memory",
        ).toEqual(expected);
      });
      counts[expected.length > 0 ? "some" : "none"]++;
    };
    await fc.assert(fc.asyncProperty(fc.array(tests(), { minLength: 1, maxLength: 2 }), claims, agree), {
      seed: 1,
      numRuns: 200,
    });
    expect(Math.min(counts.some, counts.none)).toBeGreaterThan(20);
  });
}
