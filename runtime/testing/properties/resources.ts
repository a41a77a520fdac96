import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import type { FoundEntry } from "../../access/audit/find-entries.js";
import type { Values } from "../../schema/schema.js";
import { fieldsOf, own, pick } from "../../schema/schema.js";
import { demand, demandEqual } from "../mismatch.js";
import { mapped } from "../oracle/fields.js";
import type { TestedPrompt, TestedResource } from "../oracle/resources.js";
import { asText, mayUse, spelled, variablesOf } from "../oracle/resources.js";
import { argumentsPass } from "../oracle/rules.js";
import type { Property, Scenario } from "../property.js";
import { scenario } from "../property.js";
import { isVisible } from "../rig/rows.js";
import type { HostAnswer } from "../steps/host-requests.js";
import { sendToHost } from "../steps/host-requests.js";
import { anyone, stepsOf } from "../steps/steps.js";
import type { Tested } from "../tested.js";
import type { Attempt, ToolReply, Trial } from "../trial.js";

type Used = TestedResource | TestedPrompt;

const kindOf = (each: Used): "resource" | "prompt" => ("embedded" in each ? "prompt" : "resource");
const resultOf = (each: Used): string => `a result of the ${kindOf(each)} ${each.name}`;

/** A resource is held to its tool, which the other properties hold to the spec, and a prompt to its resources. */
export const RESOURCES: Property = {
  name: "Resources, prompts",
  skippedIf: "The spec has no resource and no prompt.",
  scenarios: (tested) => [
    ...[...tested.resources, ...tested.prompts].map((each) => keepsToItsCells(tested, each)),
    // A mask shows only in some rows and for some roles, so reading alone gets many more trials.
    ...tested.resources
      .filter(({ tool }) => tool)
      .map((each) =>
        scenario({
          values: stepsOf(tested, each.asTool),
          share: 2,
          check: async (trial, step) => readsResource(trial, await trial.prepare({ ...step, isLoose: false }), each),
        }),
      ),
  ],
  mustSee: ({ resources, prompts }) => [...resources, ...prompts].map(resultOf),
};

function keepsToItsCells(tested: Tested, each: Used): Scenario {
  const lacking = [...new Set(each.asTool.needs)].map((cell) => tested.cells.filter((held) => held !== cell));
  return scenario({
    values: fc.tuple(stepsOf(tested, each.asTool, anyone), fc.boolean()),
    share: 0.3,
    async check(trial, [step, withRules]) {
      const { seat, role } = step.actor;
      trial.rig.controls.enforced = withRules ? "checkArguments" : undefined;
      for (const actor of [step.actor, ...lacking.map((cells) => ({ seat, role, cells }))]) {
        trial.retell();
        const attempt = await trial.prepare({ ...step, actor, isLoose: false });
        await ("embedded" in each ? getsPrompt(trial, attempt, each) : readsResource(trial, attempt, each));
        await isListed(trial, attempt, each);
        await completes(trial, attempt, each);
      }
    },
  });
}

async function readsResource(trial: Trial, attempt: Attempt, resource: TestedResource): Promise<void> {
  const { tool, file, variables } = resource;
  const args = pick(attempt.input, variables);
  if (variables.some((name) => asText(own(args, name)) === "")) return;
  const call = async (): Promise<ToolReply | undefined> => tool && (await trial.send({ ...attempt, tool, args })).reply;

  const before = await call();
  const read = await sendToHost(trial, attempt, "resources/read", {
    uri: spelled(resource.uri, args, encodeURIComponent),
  });
  const entries = await trial.audited();
  if (!mayUse(resource, attempt.usable, args.type))
    demand(read.code === "forbidden", "forbidden for the resource", read.text);
  else demandEqual("from the resource the outcome", before?.code ?? "ok", read.code);
  demand(entries.length === 1, "one audit entry of the resource", entries);
  isAudited(entries, resource, read.code === "ok");
  if (read.code !== "ok") return;

  trial.saw(resultOf(resource));
  const [{ text, blob } = {}] = (read.result?.contents ?? []) as Values[];
  if (file) {
    const bytes = readFileSync(file);
    const expected =
      blob === undefined ? new TextDecoder().decode(bytes).replaceAll("\r\n", "\n") : bytes.toString("base64");
    demand(
      (text ?? blob) === expected,
      `what ${file} holds. If it has changed, run \`toolwright generate\``,
      read.text,
    );
  } else if (before?.result && isDeepStrictEqual(before.result, (await call())?.result))
    demandEqual("in the resource what its tool gives,", before.result, JSON.parse(String(text)));
}

async function getsPrompt(trial: Trial, attempt: Attempt, prompt: TestedPrompt): Promise<void> {
  const args = mapped(attempt.args, (value) => asText(value));
  const get = (sent: Values) => sendToHost(trial, attempt, "prompts/get", { name: prompt.name, arguments: sent });
  const got = await get(args);
  const entries = await trial.audited();
  if (!mayUse(prompt, attempt.usable)) {
    demand(got.code === "forbidden", "forbidden for the prompt", got.text);
    return isAudited(entries, prompt, undefined);
  }
  // The log is read for its newest few entries, and the prompt's comes before those of its resources.
  if (entries.length < 3) isAudited(entries, prompt, got.code === "ok" || undefined);

  const stray = await get({ ...args, "no such argument": "1" });
  demand(stray.code === "invalid_arguments", "invalid_arguments for the prompt", stray.text);
  const reads = { ...attempt.tool, name: "", needs: prompt.stated.filter((cell) => cell.startsWith("read:")) };
  if (trial.rig.controls.enforced && !argumentsPass({ ...attempt, tool: reads }))
    return demand(got.code === "forbidden", "that a rule refuses the prompt", got.text);
  if (got.code === "ok") trial.saw(resultOf(prompt));
  if (prompt.messages) await holdsItsMessages(trial, attempt, prompt, got);
}

async function holdsItsMessages(trial: Trial, attempt: Attempt, prompt: TestedPrompt, got: HostAnswer): Promise<void> {
  const given = [...((got.result?.messages ?? []) as { role: string; content: Values }[])];
  const isPlain = fieldsOf(attempt.tool.input).every(([, { type }]) => type && type !== "object" && type !== "array");
  for (const { role = "user", text, resource } of prompt.messages ?? []) {
    if (resource === undefined) {
      const message = given.shift();
      if (message && text !== undefined && isPlain)
        demandEqual("in the prompt", { role, content: { type: "text", text: spelled(text, attempt.input) } }, message);
      continue;
    }
    if (variablesOf(resource).some((name) => own(attempt.input, name) === undefined)) continue;
    const uri = spelled(resource, attempt.input, encodeURIComponent);
    const read = () => sendToHost(trial, attempt, "resources/read", { uri });
    const { code, result } = await read();
    if (code !== "ok") return demandEqual("from the prompt the outcome", code, got.code);
    const contents = result?.contents as Values[];
    const held = given.splice(0, contents.length).map(({ content }) => content.resource);
    const isSteady = prompt.embedded.every(({ tool }) => !tool || tool.cell);
    if (got.result && isSteady) demandEqual("in the prompt what its resource holds,", contents, held);
  }
  demand(got.code === "ok" && given.length === 0, "the prompt, with just its messages", got.text);
}

function isAudited(entries: readonly FoundEntry[], each: Used, isOk: boolean | undefined): void {
  const name = `${kindOf(each)}:${each.name}`.slice(0, 50);
  const entry = entries.find(({ tool }) => tool.startsWith(name));
  const isRight = entry && (isOk === undefined || isOk === (entry.outcome === "ok"));
  demand(isRight, `one audit entry of the ${kindOf(each)}`, entries);
}

async function isListed(trial: Trial, attempt: Attempt, each: Used): Promise<void> {
  const [method, key] =
    "embedded" in each
      ? ["prompts/list", "prompts"]
      : each.variables.length > 0
        ? ["resources/templates/list", "resourceTemplates"]
        : ["resources/list", "resources"];
  const { result, text } = await sendToHost(trial, attempt, method);
  const isShown = (result?.[key] as Values[] | undefined)?.some(({ name }) => name === each.name);
  const isOpen = mayUse(each, attempt.usable);
  demand(isShown === isOpen, `a list ${isOpen ? "with" : "without"} the ${kindOf(each)} ${each.name}`, text);
}

/** What is suggested is a choice of the argument's, or the id of a row that the caller can read. */
async function completes(trial: Trial, attempt: Attempt, each: Used): Promise<void> {
  const isPrompt = "embedded" in each;
  const ref = isPrompt ? { type: "ref/prompt", name: each.name } : { type: "ref/resource", uri: each.uri };
  const { input } = each.asTool;
  const readable = trial.rows.filter(
    (row) => attempt.usable.includes(`read:${row.record.name}`) && isVisible(row, attempt),
  );
  const choices = [each, ...(isPrompt ? each.embedded : [])].flatMap(({ asTool }) =>
    fieldsOf(asTool.input).flatMap(([, field]) => field.enum ?? []),
  );
  const known = new Set([...choices, true, false, ...readable.map(({ id }) => id)].map(String));
  for (const name of isPrompt ? Object.keys(input.properties ?? {}) : each.variables) {
    const { code, text, result } = await sendToHost(trial, attempt, "completion/complete", {
      ref,
      argument: { name, value: "" },
    });
    if (mayUse(each, attempt.usable)) demand(code === "ok", "a completion", text);
    const { values = [] } = (result?.completion ?? {}) as { values?: string[] };
    demand(
      values.every((value) => known.has(value)),
      "in a completion only what the caller can read",
      text,
    );
  }
}
