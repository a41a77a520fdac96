import fc from "fast-check";
import type { RecordDefinition } from "../../definition/record.js";
import { fieldsOf, isValues, own, pick, type Schema, type Values } from "../../schema/schema.js";
import { MASK } from "../../text/mask.js";
import { demand, demandEqual } from "../mismatch.js";
import { valuesUnder } from "../oracle/conditions.js";
import { CREDENTIAL_STARTS } from "../oracle/known-texts.js";
import { modelled, resultOf } from "../oracle/model.js";
import { formFor, masked } from "../oracle/view.js";
import { type Property, type Scenario, scenario } from "../property.js";
import { holdsCanary } from "../rig/canaries.js";
import { findVisible, isVisible } from "../rig/rows.js";
import { fieldValues } from "../steps/field-values.js";
import { chosen } from "../steps/late.js";
import { hasMaskedList, REARRANGEMENTS, withFullLists, withTwins } from "../steps/masked-lists.js";
import { anyone, entitled, neighbours, scripts, stepsOf } from "../steps/steps.js";
import { rowsWithSecrets, secretArguments, writtenBack } from "../steps/write-back.js";
import { has, isListing, isWriting, type Tested, type TestedTool, touches } from "../tested.js";
import { AN_ALLOWED_CALL, type Observed, type Trial } from "../trial.js";

const A_SECRET = "a secret";

export const SECRETS: Property = {
  name: "Secrets",
  skippedIf: "No tool reaches a secret.",
  scenarios(tested) {
    const isConfigured = has(tested.server.config, "secret");
    const near = tested.tools.filter(
      (tool) =>
        touches(tool, "secret") ||
        has(tool.input, "secret") ||
        has(tool.output, "secret") ||
        (isConfigured && tool.verb === "handler"),
    );
    return near.flatMap((tool) => [
      leaks(tested, tool),
      ...(queryOf(tool) ? [searches(tested, tool)] : []),
      ...(tool.verb === "update" ? tool.records.map((record) => guesses(tested, tool, record)) : []),
      ...(tool.verb === "update" && hasMaskedList(tool.input)
        ? tool.records.map((record) => rearranges(tested, tool, record))
        : []),
    ]);
  },
  mustSee: () => [AN_ALLOWED_CALL, A_SECRET],
};

/** Any calls, and then this tool. Afterwards each row that held a secret is read, where a tool can. */
function leaks(tested: Tested, tool: TestedTool): Scenario {
  const reads = neighbours(tested, tool).filter((other) => !isWriting(other) && other.verb !== "handler");
  return scenario({
    values: fc.tuple(
      scripts(tested, neighbours(tested, tool), 3, anyone),
      stepsOf(tested, tool),
      scripts(tested, isWriting(tool) ? reads : [], 3),
    ),
    share: tool.verb === "handler" ? 6 : 1,
    async check(trial, [earlier, step, later]) {
      const secrets = new Set([...trial.rig.configSecrets, ...storedCanaries(trial)]);
      for (const each of [...earlier, step, ...later]) {
        const outcome = await trial.call({ ...each, isAtOnce: false });
        const isSent = each.tool.verb === "handler" || each.tool.verb === "create";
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
  const mayReveal = tool.verb === "read" || tool.verb === "handler";
  const shown = reply.result && unrevealed(form, reply.result, mayReveal ? actor.role : undefined);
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

/** A result without the fields that the spec reveals to the role. */
function unrevealed(schema: Schema, values: Values, role: string | undefined): Values {
  const result = { ...values };
  for (const [name, field] of fieldsOf(schema)) {
    const value = own(values, name);
    const inner = (item: unknown): unknown => (isValues(item) ? unrevealed(field.items ?? field, item, role) : item);
    if (role !== undefined && field.revealTo?.includes(role)) delete result[name];
    else if (value !== undefined) result[name] = Array.isArray(value) ? value.map(inner) : inner(value);
  }
  return result;
}

function storedCanaries({ rows, rig }: Trial): string[] {
  return rows.flatMap(({ record, values }) =>
    valuesUnder("secret", record.fields, values)
      .map(({ value }) => String(value))
      // An extension's rows hold no canaries, so their own values stand in where they are long enough to be told apart.
      .filter((text) => rig.canaries.has(text) || (record.table && text.length >= 12)),
  );
}

function queryOf(tool: TestedTool): string | undefined {
  if (!isListing(tool)) return undefined;
  return tool.verb === "search"
    ? "query"
    : Object.entries(tool.filters ?? {}).find(([, filter]) => "matches" in filter)?.[0];
}

function searches(tested: Tested, tool: TestedTool): Scenario {
  return scenario({
    values: fc.tuple(
      scripts(
        tested,
        neighbours(tested, tool).filter((other) => isWriting(other) && touches(other, "secret")),
        3,
      ),
      stepsOf(tested, tool),
    ),
    share: 0.3,
    async check(trial, [writes, step]) {
      for (const write of writes) await trial.call(write);
      for (const secret of storedCanaries(trial).slice(-8)) {
        const outcome = await trial.call({ ...step, args: { [queryOf(tool) ?? ""]: secret.slice(0, 200) } });
        demandEqual({ items: [], nextCursor: null }, resultOf(outcome));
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
      const { account } = await trial.prepare(step);
      const row = chosen(rowsWithSecrets(trial.rows, record, account), index);
      if (!row) return;
      const right = pick(row.values, [record.key, ...secretArguments(tool, record)]);
      const others = new Map(
        valuesUnder("secret", record.fields, row.values).map(({ value, field }) => [
          value,
          trial.rig.canaries.mint(
            field.items ?? field,
            fc.constant(value),
            CREDENTIAL_STARTS.find((start) => String(value).startsWith(start)),
          ),
        ]),
      );
      const wrong = JSON.parse(JSON.stringify(right), (_, value) =>
        trial.rig.canaries.has(value) ? (others.get(value) ?? value) : value,
      );
      const told = [];
      for (const args of [right, wrong]) {
        const { reply, after } = await trial.call({ ...step, args, isAtOnce: false });
        const { updatedAt, ...values } = masked(
          record.fields,
          findVisible(after, record.name, row.id, account)?.values ?? {},
        );
        const steady = fieldsOf(record.fields).flatMap(([name, { readOnly, type }]) =>
          readOnly && type !== "boolean" ? [] : name,
        );
        told.push({ reply: reply.text, values: pick(values, steady), isUpdated: updatedAt !== row.values.updatedAt });
        await trial.reset();
      }
      demandEqual(told[1], told[0]);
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
  const planted = fieldValues(withFullLists(schema), { records: tested.server.records, isPlanted: true });
  const read = tested.tools.find(({ verb, records }) => verb === "read" && records.includes(record));
  return scenario({
    values: fc.tuple(
      entitled(tested, tool),
      fc.nat(99),
      fc.array(fc.tuple(planted, REARRANGEMENTS), { minLength: 1, maxLength: 6, size: "max" }),
    ),
    async check(trial, [actor, index, rounds]) {
      const call = async (used: TestedTool, args: Values) =>
        modelled(trial, await trial.prepare({ actor, tool: used, args }));
      const { account } = await trial.prepare({ actor, tool, args: {} });
      const { id } =
        chosen(
          trial.rows.filter((row) => row.record === record && isVisible(row, account)),
          index,
        ) ?? {};
      if (id === undefined) return;
      for (const [values, edit] of rounds) {
        const { after } = await call(tool, { ...withTwins(schema, values as Values), [record.key]: id });
        if (read) await call(read, read.isMixed ? { type: record.name, id } : { [record.key]: id });
        const row = findVisible(after, record.name, id, account);
        if (row) await call(tool, writtenBack(tool, row, edit));
      }
    },
  });
}
