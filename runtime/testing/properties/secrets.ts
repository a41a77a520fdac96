import fc from "fast-check";
import type { RecordDefinition } from "../../definition/record.js";
import { fieldsOf, pick, type Schema, type Values } from "../../schema/schema.js";
import { MASK } from "../../text/mask.js";
import { demand, demandEqual } from "../mismatch.js";
import { valuesUnder } from "../oracle/conditions.js";
import { CREDENTIAL_STARTS } from "../oracle/known-texts.js";
import { modelled, resultOf } from "../oracle/model.js";
import { formFor, masked, rewritten } from "../oracle/view.js";
import { type Property, type Scenario, scenario } from "../property.js";
import { holdsCanary } from "../rig/canaries.js";
import { findVisible, isVisible, unruled } from "../rig/rows.js";
import { fieldValues } from "../steps/field-values.js";
import { chosen } from "../steps/late.js";
import { hasMaskedList, REARRANGEMENTS, withFullLists, withTwins } from "../steps/masked-lists.js";
import { anyone, entitled, neighbours, scripts, stepsOf } from "../steps/steps.js";
import { holdsSecrets, secretArguments, writtenBack } from "../steps/write-back.js";
import { has, isWriting, naming, type Tested, type TestedTool, touches } from "../tested.js";
import { AN_ALLOWED_CALL, type Observed, type Trial } from "../trial.js";

const A_SECRET = "a secret";

export const SECRETS: Property = {
  name: "Secrets",
  skippedIf: "No tool reaches a secret.",
  scenarios: (tested) =>
    tested.tools.flatMap((tool) => {
      const seen = [tool.input, tool.output, ...(tool.isHandWritten ? [tested.config] : [])];
      if (!touches(tool, "secret") && !seen.some((schema) => has(schema, "secret"))) return [];
      const [record] = tool.cell === "update" ? tool.records : [];
      return [
        leaks(tested, tool),
        ...(queryOf(tool) ? [searches(tested, tool)] : []),
        ...(record ? [guesses(tested, tool, record)] : []),
        ...(record && hasMaskedList(tool.input) ? [rearranges(tested, tool, record)] : []),
      ];
    }),
  mustSee: () => [AN_ALLOWED_CALL, A_SECRET],
};

/** Any calls, and then this tool. Afterwards each row that held a secret is read, where a tool can. */
function leaks(tested: Tested, tool: TestedTool): Scenario {
  const reads = neighbours(tested, tool).filter((other) => other.cell === "read");
  return scenario({
    values: fc.tuple(
      scripts(tested, neighbours(tested, tool), 3, anyone),
      stepsOf(tested, tool),
      scripts(tested, isWriting(tool) ? reads : [], 3),
    ),
    share: tool.isHandWritten ? 6 : 1,
    async check(trial, [earlier, step, later]) {
      const secrets = new Set([...trial.rig.configSecrets, ...storedCanaries(trial)]);
      for (const each of [...earlier, step, ...later]) {
        const outcome = await trial.call({ ...each, isAtOnce: false });
        const isSent = !each.tool.takesKey;
        const sent = isSent ? valuesUnder("secret", each.tool.input, outcome.input).map(({ value }) => value) : [];
        for (const value of [...sent, ...storedCanaries(trial)])
          if (trial.rig.canaries.has(value)) secrets.add(String(value));
        await noneEscapes(trial, outcome, secrets);
      }
    },
  });
}

async function noneEscapes(trial: Trial, outcome: Observed, secrets: ReadonlySet<string>): Promise<void> {
  const { tool, reply, actor, log, after, account } = outcome;
  const form = formFor(tool.output, String(reply.result?.type));
  const isRevealed = ({ revealTo }: Schema): unknown => tool.reveals && revealTo?.includes(actor.role);
  const shown =
    reply.result && rewritten(form, reply.result, (value, field) => (isRevealed(field) ? undefined : value));
  const outlets = {
    "the reply": shown ? JSON.stringify(shown) : reply.text,
    "the audit log": JSON.stringify(await trial.audited()),
    "the server's log": log.join("\n"),
    // What a read would show, whether or not this sequence goes on to make one.
    "a field that is not masked": JSON.stringify(
      after
        .filter((row) => !trial.rig.planted.includes(row) && (row.account ?? account) === account)
        .map(({ record, values }) => masked(record.fields, values)),
    ),
  };
  for (const [outlet, text] of Object.entries(outlets)) {
    const leaked = [...secrets].find((secret) => holdsCanary(text, secret));
    demand(leaked === undefined, `the secret ${leaked} nowhere in ${outlet}`, text);
  }
  // Some secrets, such as a short number, are too plain to be searched for.
  const open = shown ? valuesUnder("secret", form, shown).filter(({ value }) => value !== MASK) : [];
  demand(open.length === 0, `${MASK} for each secret`, reply.text);
  const isMasked = reply.text.includes(MASK) && has(tool.output, "secret");
  const isSent = valuesUnder("secret", tool.input, outcome.input).length > 0;
  const isStored = (): boolean =>
    after.some(({ record, values }) => valuesUnder("secret", record.fields, values).length > 0);
  if (secrets.size > 0 || isMasked || isSent || isStored()) trial.saw(A_SECRET);
}

function storedCanaries({ rows, rig }: Trial): string[] {
  return rows.flatMap(({ record, values }) =>
    valuesUnder("secret", record.fields, values)
      .map(({ value }) => String(value))
      // An extension's rows hold no canaries, so their own values stand in where they are long enough to be told apart.
      .filter((text) => rig.canaries.has(text) || (record.table && text.length >= 12)),
  );
}

export function queryOf({ filters = {} }: TestedTool): string | undefined {
  return Object.entries(filters).find(([, filter]) => "matches" in filter)?.[0];
}

function searches(tested: Tested, tool: TestedTool): Scenario {
  const writers = neighbours(tested, tool).filter((other) => isWriting(other) && touches(other, "secret"));
  return scenario({
    values: fc.tuple(scripts(tested, writers, 3), stepsOf(tested, tool)),
    share: 0.3,
    async check(trial, [writes, step]) {
      for (const write of writes) await trial.call(write);
      for (const secret of storedCanaries(trial).slice(-8)) {
        const outcome = await trial.call({ ...step, args: { [queryOf(tool) ?? ""]: secret.slice(0, 200) } });
        demandEqual("no hit for a secret,", { items: [], nextCursor: null }, resultOf(outcome));
      }
    },
  });
}

/** From the same row, an update with the right secrets and one with wrong ones must look alike. */
function guesses(tested: Tested, tool: TestedTool, record: RecordDefinition): Scenario {
  return scenario({
    values: fc.tuple(stepsOf(tested, tool), fc.nat(99)),
    share: 0.3,
    async check(trial, [step, index]) {
      const viewer = await trial.prepare(step);
      const row = chosen(trial.rows, index, holdsSecrets(record, viewer));
      if (!row) return;
      const { canaries } = trial.rig;
      const right = pick(row.values, [...tool.keys, ...secretArguments(tool, record)]);
      const others = new Map<unknown, unknown>();
      for (const { value, field } of valuesUnder("secret", record.fields, row.values)) {
        const start = CREDENTIAL_STARTS.find((each) => String(value).startsWith(each));
        if (canaries.has(value)) others.set(value, canaries.mint(field.items ?? field, fc.constant(value), start));
      }
      const wrong = JSON.parse(JSON.stringify(right), (_, value) => others.get(value) ?? value);
      const told = [];
      for (const args of [right, wrong]) {
        const { reply, after } = await trial.call({ ...step, args, isAtOnce: false });
        const stored = findVisible(after, record.name, row.id, unruled(viewer))?.values ?? {};
        const { updatedAt, ...values } = masked(record.fields, stored);
        const steady = fieldsOf(record.fields).flatMap(([name, { readOnly, type }]) =>
          readOnly && type !== "boolean" ? [] : name,
        );
        told.push({ reply: reply.text, values: pick(values, steady), isUpdated: updatedAt !== row.values.updatedAt });
        await trial.reset();
      }
      demandEqual("the answer to a wrong guess,", told[1], told[0]);
    },
  });
}

/**
 * Gives a row lists in which two items differ only in their secrets, and sends the masks back with items removed,
 * reordered or repeated. Each row so made is also read, so that every kind of label and value is seen masked.
 */
function rearranges(tested: Tested, tool: TestedTool, record: RecordDefinition): Scenario {
  const properties = pick(tool.input.properties ?? {}, secretArguments(tool, record)) as Schema["properties"];
  const schema: Schema = { type: "object", properties };
  const planted = fieldValues(withFullLists(schema), { records: tested.records, inTable: record, isPlanted: true });
  const read = tested.tools.find(({ returns, records }) => returns === "row" && records.includes(record));
  return scenario({
    values: fc.tuple(
      entitled(tested, tool),
      fc.nat(99),
      fc.array(fc.tuple(planted, REARRANGEMENTS), { minLength: 1, maxLength: 6, size: "max" }),
    ),
    async check(trial, [actor, index, rounds]) {
      const call = async (used: TestedTool, args: Values) =>
        modelled(trial, await trial.prepare({ actor, tool: used, args }));
      const viewer = await trial.prepare({ actor, tool, args: {} });
      const first = chosen(trial.rows, index, (row) => row.record === record && isVisible(row, viewer));
      if (!first) return;
      const { id } = first;
      for (const [values, edit] of rounds) {
        const { after } = await call(tool, { ...withTwins(schema, values as Values), ...naming(tool, first) });
        if (read) await call(read, read.isMixed ? { type: record.name, id } : naming(read, first));
        const row = findVisible(after, record.name, id, viewer);
        if (row) await call(tool, writtenBack(tool, row, edit));
      }
    },
  });
}
