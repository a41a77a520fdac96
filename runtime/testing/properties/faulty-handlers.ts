import { setTimeout as sleep } from "node:timers/promises";
import { ToolError } from "../../base/tool-error.js";
import { fieldsOf, type Schema } from "../../schema/schema.js";
import { MASK } from "../../text/mask.js";
import { fitsText } from "../inputs/texts.js";
import { demand, demandEqual } from "../mismatch.js";
import { mapped } from "../oracle/fields.js";
import { unchanged } from "../oracle/model.js";
import { type Property, perTool } from "../property.js";
import { holdsCanary } from "../rig/canaries.js";
import type { Controls } from "../rig/stand-in.js";
import { type Step, stepsOf } from "../steps/steps.js";
import type { TestedTool } from "../tested.js";
import type { Trial } from "../trial.js";
import { leavesOneEntry } from "./audit.js";

const A_SPOILED_CALL = "a handler that was made to go wrong";
const PRIVATE = "words for the log alone";
/** Only a server with no time limit waits this long. */
const OVERDUE_MS = 300;

type Sabotage = [told: string, code: string, spoil: Controls["spoil"], timeoutMs?: number];

/** The suite lets each real handler do its work, writes and all, and then makes it go wrong. */
export const FAULTY_HANDLERS: Property = {
  name: "Faulty handlers",
  scenarios: perTool<Step>((tested, tool) => ({
    values: stepsOf(tested, tool),
    share: 0.2,
    async check(trial, step) {
      if (tool.isHandWritten) await keepsToItsNeeds(trial, step);
      for (const [told, code, spoil, timeoutMs] of sabotages(tool, trial.rig.configSecrets)) {
        await trial.reset();
        trial.retell(`The suite makes the handler ${told}.`);
        const call = await trial.prepare({ ...step, isAtOnce: false });
        Object.assign(trial.rig.controls, { code, spoil, timeoutMs });
        const outcome = await trial.send(call);
        if (outcome.handled?.returned === undefined) return;
        trial.saw(A_SPOILED_CALL);
        demand(outcome.reply.code === code, code, outcome.reply.text);
        demand(!outcome.reply.text.includes(PRIVATE), "none of the handler's own words", outcome.reply.text);
        const all = JSON.stringify([outcome.reply, outcome.log, await trial.audited()]);
        demand(!trial.rig.configSecrets.some((secret) => holdsCanary(all, secret)), "no secret of the config", all);
        if (code !== "ok" && !tool.external) unchanged(outcome);
        await leavesOneEntry(trial, outcome);
      }
    },
  })),
  mustSee: () => [A_SPOILED_CALL],
};

async function keepsToItsNeeds(trial: Trial, step: Step): Promise<void> {
  const { needs, records } = step.tool;
  const operations = (name: string): string[] =>
    needs.flatMap((cell) =>
      cell.endsWith(`:${name}`) ? cell.replace(/:.*/, "").replace("read", "read list search count").split(" ") : [],
    );
  const allowed = Object.fromEntries(records.map(({ name }) => [name, operations(name).sort()]));
  const given = await trial.probe(step, (context) =>
    mapped(context.records, (each) => Object.keys(each as object).sort()),
  );
  demandEqual("only the operations of its needs,", allowed, given);
}

/** The name of a field of the result that can hold any text. */
export function freeText({ output = {} }: TestedTool): string | undefined {
  const isFree = (field: Schema): boolean => !(field.secret || field.clip || field.pattern) && fitsText(field, MASK);
  return fieldsOf(output).find(([, field]) => field.type === "string" && isFree(field))?.[0];
}

function sabotages(tool: TestedTool, secrets: readonly string[]): Sabotage[] {
  const form = tool.output?.anyOf?.[0] ?? tool.output;
  const [name, field] = fieldsOf(form ?? {}).find(([, { type, secret }]) => type && !secret) ?? [];
  const setting = (key: string, value: unknown) => (result: unknown) => ({ ...(result as object), [key]: value });
  const [text, [secret]] = [freeText(tool), secrets];
  const all: (Sabotage | "" | undefined)[] = [
    ["return the wrong shape", "internal", name ? setting(name, field?.type === "boolean" ? 1 : true) : () => PRIVATE],
    form && ["add a field", "ok", setting(PRIVATE, PRIVATE)],
    ["throw at its end", "internal", () => Promise.reject(new Error(`${PRIVATE} ${secrets}`))],
    secret && ["quote the config's secrets", "conflict", () => Promise.reject(new ToolError("conflict", `${secrets}`))],
    secret && text && ["return a secret of the config", "ok", setting(text, secret)],
    ["overrun its time limit", "unavailable", (result, signal) => sleep(OVERDUE_MS, result, { signal }), 5],
  ];
  return all.filter((sabotage) => typeof sabotage === "object");
}
