import type { RecordAccess } from "../../definition/handler.js";
import type { RecordDefinition } from "../../definition/record.js";
import type { Values } from "../../schema/schema.js";
import { fieldsOf, own, pick } from "../../schema/schema.js";
import { demand, demandEqual } from "../mismatch.js";
import { searchable } from "../oracle/listing.js";
import { modelled, refusedWith } from "../oracle/model.js";
import type { Viewer } from "../oracle/rules.js";
import { argumentsPass, bindingRules, rulesOnArguments } from "../oracle/rules.js";
import type { Property, Scenario } from "../property.js";
import { scenario } from "../property.js";
import type { Actor } from "../rig/owner.js";
import type { RawRow } from "../rig/rows.js";
import { isVisible, unruled } from "../rig/rows.js";
import type { Case, Ground } from "../steps/rule-cases.js";
import { casePasses, decisiveCases, groundOf, withCase } from "../steps/rule-cases.js";
import type { Step } from "../steps/steps.js";
import { stepsOf } from "../steps/steps.js";
import type { Tested, TestedTool } from "../tested.js";
import { isListing, naming, oneInput } from "../tested.js";
import type { Trial } from "../trial.js";

const [WITHIN, OUTSIDE] = ["a call within the rules", "a call outside a rule"];
const OTHER_STANDINGS = [1, "missing", "unfit"] as const;

export const RULES_PROPERTY: Property = {
  name: "Rules",
  skippedIf: "The spec has no rules.",
  scenarios: (tested) =>
    tested.tools.flatMap((tool) => [
      ...(rulesOnArguments(tested.rules, tool).length > 0 ? [onArguments(tested, tool)] : []),
      ...tool.records.filter((record) => meetsRows(tested, tool, record)).map((record) => onRows(tested, tool, record)),
    ]),
  mustSee: () => [WITHIN],
  hopesToSee: () => OUTSIDE,
};

/** A handler is held to the rules on reading, whatever it needs. Those on its writes are the verbs' own code. */
export function meetsRows({ rules }: Tested, tool: TestedTool, record: RecordDefinition): boolean {
  const isProbed =
    tool.cell !== undefined || (tool.isHandWritten === true && tool.needs.includes(`read:${record.name}`));
  return isProbed && groundOf(tool, record, { account: "", claims: {}, rules }).rules.length > 0;
}

/** One role for each set of rules that some role is bound by. */
export function distinctRoles({ roles, rules }: Tested): string[] {
  const names = (role: string): string =>
    bindingRules(rules, role)
      .map(({ name }) => name)
      .join();
  return [...new Map([...roles.keys()].map((role) => [names(role), role])).values()];
}

export const argumentGround = (tool: TestedTool, { rules }: Viewer, type?: unknown): Ground => ({
  rules: rulesOnArguments(rules, tool, type),
  schema: oneInput(tool),
});

/** Each role at each boundary of its rules, and what it may do there with other claims, none, and unfit ones. */
function* boundaries(
  trial: Trial,
  { seat }: Actor,
  ground: (viewer: Viewer) => Ground,
): Generator<[Actor, Case, passing: Case]> {
  const { tested } = trial.rig;
  for (const role of distinctRoles(tested)) {
    const actor: Actor = { seat, role, cells: tested.cells, standing: 0 };
    const viewer = trial.viewer(actor);
    const [bound, unbound] = [ground(viewer), ground({ ...viewer, rules: tested.rules })];
    const cases = decisiveCases(bound, viewer);
    const [passing = {}] = cases;
    // What only the rules that leave this role alone would refuse.
    const excepted = decisiveCases(unbound, viewer).filter(
      (each) => casePasses(bound, each, viewer) && !casePasses(unbound, each, viewer),
    );
    for (const each of [...cases, ...excepted.slice(0, 3)]) {
      trial.saw(casePasses(bound, each, viewer) ? WITHIN : OUTSIDE);
      yield [actor, each, passing];
    }
    if (!JSON.stringify(bound.rules).includes("$claims.")) continue;
    // Another standing may have just one item of a claim's list, and each case meets one.
    const within = [
      passing,
      ...cases
        .slice(1)
        .filter((each) => casePasses(bound, each, viewer))
        .slice(0, 2),
    ];
    for (const standing of OTHER_STANDINGS) for (const each of within) yield [{ ...actor, standing }, each, passing];
  }
}

function onArguments(tested: Tested, tool: TestedTool): Scenario {
  return scenario({
    values: stepsOf(tested, tool),
    share: 0.05,
    async check(trial, step) {
      const { args } = await trial.prepare({ ...step, isLoose: false });
      const one = (values: Case): Values =>
        withCase(oneInput(tool), tool.many ? ((args.items as Values[])[0] ?? {}) : args, values);
      for (const [actor, values, passing] of boundaries(trial, step.actor, (viewer) =>
        argumentGround(tool, viewer, args.type),
      )) {
        await trial.reset();
        trial.retell();
        trial.rig.controls.enforced = "checkArguments";
        const items = [one(passing), one(values)].slice(-(tool.many ?? 1));
        const outcome = await trial.call({ tool, actor, args: tool.many ? { items } : items[0] });
        if (argumentsPass(outcome)) demand(outcome.handled, "that the rules allow the call", outcome.reply.text);
        else {
          demand(!outcome.handled, "forbidden by a rule, before the handler runs", outcome.reply.text);
          refusedWith("forbidden", outcome);
          const isNamed = rulesOnArguments(outcome.rules, tool).some(({ name }) => outcome.reply.text.includes(name));
          demand(isNamed, "a refusal that names the rule", outcome.reply.text);
        }
      }
    },
  });
}

function onRows(tested: Tested, tool: TestedTool, record: RecordDefinition): Scenario {
  return scenario({
    values: stepsOf(tested, tool),
    share: 0.05,
    async check(trial, step) {
      const { account } = trial.viewer(step.actor);
      const row = trial.rows.findLast((each) => each.record === record && isVisible(each, unruled({ account })));
      if (!row) return;
      const ground = (viewer: Viewer): Ground => ({ fixed: row.values, ...groundOf(tool, record, viewer) });
      for (const [actor, values, passing] of boundaries(trial, step.actor, ground)) {
        const attempt = async (stored: Case, sent: Case): Promise<void> => {
          await trial.reset();
          trial.retell();
          const target = tool.cell === "create" ? row : await trial.overwrite(row, stored);
          if (!tool.cell) return readsAsHandler(trial, { ...step, actor }, target);
          await modelled(
            trial,
            await trial.prepare({ tool, actor, args: await aimedAt(trial, { ...step, actor }, target, sent) }),
          );
        };
        await attempt(values, tool.cell === "create" ? values : {});
        if (tool.cell === "update") await attempt(passing, values);
      }
    },
  });
}

/** Arguments with which the tool comes to this row, or makes one like it, and sets these values. */
async function aimedAt(trial: Trial, step: Step, row: RawRow, sent: Case): Promise<Values> {
  const [{ tool }, { record, values }] = [step, row];
  const type = tool.isMixed ? record.name : undefined;
  if (tool.takesKey)
    return withCase(
      tool.input,
      { type, ...naming(tool, row) },
      pick(
        sent,
        Object.keys(sent).filter((name) => !tool.keys.includes(name)),
      ),
    );
  if (isListing(tool)) {
    const query =
      tool.returns === "hits"
        ? [...(searchable(record.fields, values)[0]?.text ?? "")].slice(0, 20).join("")
        : undefined;
    return { type, query, limit: tool.input.properties?.limit?.maximum };
  }
  const { args } = await trial.prepare({ ...step, isLoose: false });
  const references = fieldsOf(oneInput(tool)).flatMap(([name, field]) =>
    field.references ? [[name, own(values, name)]] : [],
  );
  const item = withCase(oneInput(tool), tool.many ? ((args.items as Values[])[0] ?? {}) : args, {
    ...Object.fromEntries(references),
    ...sent,
  });
  return tool.many ? { items: [item] } : item;
}

async function readsAsHandler(trial: Trial, step: Step, row: RawRow): Promise<void> {
  const visible = trial.rows.filter((each) => each.record === row.record && isVisible(each, trial.viewer(step.actor)));
  const seen = await trial.probe(step, async ({ records }) => {
    const operations = records[row.record.name] as RecordAccess<Values, never, never, string>;
    const isFound = await operations.read(row.id).then(Boolean, () => false);
    return { isFound, count: await operations.count(), listed: (await operations.list({ limit: 1000 })).items.length };
  });
  const expected = {
    isFound: visible.includes(row) && row.record.keys?.length !== 0,
    count: visible.length,
    listed: visible.length,
  };
  demandEqual("only rows that the caller may see, in a handler:", expected, seen);
}
