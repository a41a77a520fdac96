import fc from "fast-check";
import { validValues } from "../inputs/valid-values.js";
import { demand, demandEqual } from "../mismatch.js";
import { type Property, perTool } from "../property.js";
import { anyone, stepsOf } from "../steps/steps.js";
import { writesToSource } from "../tested.js";
import { A_REFUSED_CALL, AN_ALLOWED_CALL, type Observed, type Trial } from "../trial.js";

const FIELD_LENGTH = 60;
const REASON_LENGTH = 300;

export const AUDIT: Property = {
  name: "Audit",
  scenarios: perTool((tested, tool) => ({
    values: fc.tuple(stepsOf(tested, tool, anyone), validValues({ type: "string", minLength: 1, maxLength: 500 })),
    share: 0.3,
    async check(trial, [valid, text]) {
      const step = { ...valid, isAtOnce: false };
      const outcome = await trial.call(step);
      await leavesOneEntry(trial, outcome);
      const strays = Object.fromEntries([1, 2, 3, 4, 5, 6].map((number) => [`${number} ${text}`, text]));
      await leavesOneEntry(trial, await trial.call({ ...step, args: strays }));
      await leavesOneEntry(trial, await trial.call({ ...step, tool: { ...tool, name: `No ${text}` }, args: {} }));
      if (!(tool.external || writesToSource(tool)) || !outcome.handled) return;
      // What a service has done cannot be undone, so a crash must find the entry there.
      const begun = (await trial.probe(step, () => trial.audited())).map((entry) => [entry.tool, entry.outcome]);
      demandEqual("an entry before the handler runs,", [[tool.name, "failed"]], begun);
    },
  })),
  mustSee: () => [AN_ALLOWED_CALL, A_REFUSED_CALL],
};

export async function leavesOneEntry(trial: Trial, { tool, reply }: Observed): Promise<void> {
  const entries = await trial.audited();
  const [entry] = entries;
  demand(entry && entries.length === 1, "one audit entry", entries);
  const outcome =
    reply.code === "ok" ? "ok" : reply.code === "internal" || reply.code === "unavailable" ? "failed" : "refused";
  const name = reply.code === "unknown_tool" ? entry.tool : tool.name;
  demandEqual("the audit entry", [name, outcome], [entry.tool, entry.outcome]);
  const fields = [entry.caller, entry.tool, entry.target];
  const isShort = fields.every((text) => [...text].length <= FIELD_LENGTH) && [...entry.reason].length <= REASON_LENGTH;
  demand(isShort, `at most ${FIELD_LENGTH} characters a field, and ${REASON_LENGTH} for the reason`, entry);
  demand(![...fields, entry.reason].some((text) => /[\p{Cc}\p{Cs}]/u.test(text)), "one printable line", entry);
}
