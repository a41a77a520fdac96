import { isDeepStrictEqual } from "node:util";
import { ToolError } from "../../base/tool-error.js";
import type { RecordDefinition } from "../../definition/record.js";
import { fieldsOf, own, pick, type Values } from "../../schema/schema.js";
import { MASK } from "../../text/mask.js";
import { demand, demandEqual } from "../mismatch.js";
import type { RowChange } from "../rig/rows.js";
import { changedRows, findVisible, type RawRow, unruled } from "../rig/rows.js";
import { idNamed, isWriting, naming } from "../tested.js";
import type { Attempt, Observed, Trial } from "../trial.js";
import { asMeant } from "./compare.js";
import { valuesUnder } from "./conditions.js";
import { clashes, fatesOf, referringFields } from "./integrity.js";
import { inOrder, itemOf, type Listed, listed, orderOf, plain, quoted } from "./listing.js";
import { isAllowed } from "./matrix.js";
import type { Viewer } from "./rules.js";
import { rowPasses } from "./rules.js";
import { formFor, masked, projected } from "./view.js";
import { clearedBy, writtenFields } from "./writing.js";

/** A snippet has about 80 characters, so it need not hold a longer query. */
const QUOTED_QUERY = 30;

export type Check = (outcome: Observed) => unknown;

/** Makes the call, and holds its reply and the rows that it leaves against what the rows before it imply. */
export async function modelled(trial: Trial, call: Attempt): Promise<Observed> {
  const { tool, input, usable } = call;
  const check = isAllowed(tool, input.type, usable) ? await tool.expects?.(call) : refusal("forbidden");
  const outcome = await trial.send(call);
  // Tables that the suite did not make have constraints of which the spec says nothing.
  const isTheirs = tool.records.some(
    ({ table }) => table && (!table.source || trial.rig.tested.sources[table.source]?.testSchema),
  );
  const isRefused = outcome.handled && /^(invalid_arguments|conflict)$/.test(outcome.reply.code);
  if (isTheirs && isWriting(tool) && isRefused) unchanged(outcome);
  else await check?.(outcome);
  return outcome;
}

function refusal(code: string): Check {
  return (outcome) => refusedWith(code, outcome);
}

function namedRow(call: Attempt, viewer: Viewer = call): RawRow | undefined {
  const { tool, input, before } = call;
  const record = tool.isMixed ? input.type : tool.records[0]?.name;
  return findVisible(before, String(record), idNamed(tool, input), viewer);
}

/** Only a caller who may read the row is told that a rule keeps them from it. */
function unlessUntouchable(call: Attempt, row: RawRow): Check | undefined {
  if (rowPasses(call, String(call.tool.cell), row)) return undefined;
  return refusal(call.usable.includes(`read:${row.record.name}`) ? "forbidden" : "not_found");
}

export function expectPage(call: Attempt): Check {
  return (outcome) => agreeOnPage(outcome, listed(call));
}

export async function expectCreate(call: Attempt): Promise<Check> {
  const { tool, input } = call;
  if (!tool.many) return expectWrite(call, undefined);
  const record = tool.records[0] as RecordDefinition;
  const checks: Check[] = [];
  let { before } = call;
  for (const [at, item] of (input.items as Values[]).entries()) {
    const one = { ...call, input: item, before };
    const fields = await foresee(one, record, undefined);
    if (fields instanceof ToolError) {
      return (outcome) => {
        // What cleaning leaves of an earlier item may be refused first.
        if (outcome.reply.text.includes("HTML")) return refusedWith("invalid_arguments", outcome);
        refusedWith(fields.code, outcome);
        demand(outcome.reply.text.includes(`items[${at}]`), `a refusal that names items[${at}]`, outcome.reply.text);
      };
    }
    checks.push(await expectWrite(one, undefined));
    const [id, account] = [(idNamed(tool, fields) as string) ?? `item ${at}`, record.owned ? call.account : undefined];
    before = [...before, { record, id, account, isDeleted: false, values: fields, columns: {} }];
  }
  return async (outcome) => {
    if (outcome.reply.text.includes("HTML")) return refusedWith("invalid_arguments", outcome);
    const results = (resultOf(outcome).ids as Values[]).map((id) => (record.keys ? id : { [tool.key]: id }));
    const ids = results.map((result) => idNamed(tool, result));
    demand(new Set(ids).size === checks.length, "an id for each item", ids);
    for (const [at, check] of checks.entries()) {
      const after = outcome.after.filter((row) => row.record !== record || row.id === ids[at] || !ids.includes(row.id));
      await check({ ...outcome, after, reply: { ...outcome.reply, result: results[at] } });
    }
  };
}

export function expectUpdate(call: Attempt): Check | Promise<Check> {
  if (clearedBy(call).some((name) => own(call.input, name) !== undefined)) return refusal("invalid_arguments");
  const row = namedRow(call);
  return row ? (unlessUntouchable(call, row) ?? expectWrite(call, row)) : refusal("not_found");
}

/** The hook runs before the call and after it. A field that differs between the two, such as a time, may be anything. */
async function expectWrite(call: Attempt, row: RawRow | undefined): Promise<Check> {
  const record = call.tool.records[0] as RecordDefinition;
  const fields = await foresee(call, record, row);
  if (fields instanceof ToolError) {
    // What cleaning leaves is refused before rules and `unique` are asked.
    return (outcome) => refusedWith(outcome.reply.text.includes("HTML") ? "invalid_arguments" : fields.code, outcome);
  }
  return async (outcome) =>
    agreeOnWrite(outcome, record, row, fields, record.hooks ? await foresee(call, record, row) : fields);
}

/** The fields that a write should leave, or its refusal. */
async function foresee(call: Attempt, record: RecordDefinition, row: RawRow | undefined): Promise<Values | ToolError> {
  const fields = await writtenFields(call, record, row).catch((error) => (error instanceof ToolError ? error : {}));
  if (fields instanceof ToolError) return fields;
  if (!row && namedRow(call, unruled(call))) return new ToolError("conflict", "the key is taken");
  const values = {
    createdAt: call.time,
    ...pick(row?.values ?? {}, [...call.tool.keys, "createdAt"]),
    updatedAt: call.time,
    ...fields,
  };
  if (!rowPasses(call, String(call.tool.cell), { record, values })) return new ToolError("forbidden", "a rule fails");
  return clashes(call, record, fields, row) ? new ToolError("conflict", "it is not unique") : fields;
}

export function refusedWith(code: string, outcome: Observed): void {
  demand(outcome.reply.code === code, code, outcome.reply.text);
  unchanged(outcome);
}

export function unchanged({ before, after }: Observed): void {
  const changed = changedRows(before, after).map(([was, is]) => ({ was: was?.values, is: is?.values }));
  demand(changed.length === 0, "no row changed", changed);
}

export function resultOf({ reply }: Observed): Values {
  demand(reply.result, "a result", reply.text);
  return reply.result;
}

/** `remaining` is every row that this page and the later ones should give. Returns those of this page. */
export function agreeOnPage(outcome: Observed, remaining: readonly Listed[]): RawRow[] {
  const { tool, input } = outcome;
  const { nextCursor } = resultOf(outcome);
  const items = resultOf(outcome).items as Values[];
  const unseen = new Set(remaining.map(({ row }) => row));
  const isGiven = (row: RawRow, item: Values): boolean =>
    tool.keys.length === 0
      ? unseen.has(row) && isDeepStrictEqual(itemOf(tool, row), item) && unseen.delete(row)
      : idNamed(tool, item) === row.id && (!tool.isMixed || item.type === row.record.name);
  const rows = items.map((item) => {
    const { row } = remaining.find(({ row }) => isGiven(row, item)) ?? {};
    demand(row, "only rows that the caller may see, that match, and that no earlier page had", item);
    if (tool.returns === "items") demandEqual("the item", itemOf(tool, row), item);
    else agreeOnHit(itemOf(tool, row), item, quoted(row, String(input.query)));
    return row;
  });
  const ids = rows.map(({ id }) => id);
  demand(new Set(rows).size === rows.length, "each row once", ids);
  const isSorted = rows.every((row, index) => inOrder(outcome, rows[index - 1] ?? row, row) <= 0);
  demand(isSorted, `the order ${orderOf(outcome)}`, ids);

  const last = nextCursor === null ? undefined : rows.at(-1);
  const left = remaining.filter(({ row }) => !rows.includes(row));
  const missed = left.find(({ row, isCertain }) => isCertain && (!last || inOrder(outcome, row, last) < 0));
  if (missed) demandEqual("also the item", itemOf(tool, missed.row), { ids, nextCursor });
  demand(items.length <= Number(input.limit), `at most ${input.limit} items`, ids);
  const mayGoOn = items.length === input.limit && left.length > 0;
  demand(nextCursor === null || mayGoOn, "no cursor, but after a full page that is not the last", { ids, nextCursor });
  return rows;
}

function agreeOnHit(expected: Values, { snippet, ...item }: Values, query: string): void {
  demandEqual("the item", expected, item);
  const isQuoted = query.length > QUOTED_QUERY || plain(String(snippet)).includes(query);
  demand(isQuoted && String(snippet).isWellFormed(), "a snippet that holds the query", snippet);
}

export function expectRead(call: Attempt): Check {
  const { tool, input, actor } = call;
  const { record, values = {} } = namedRow(call) ?? {};
  if (!record) return refusal("not_found");
  const shown = masked(record.fields, values, actor.role);
  const text = own(shown, tool.window ?? "");
  if (typeof text === "string" && text !== MASK)
    shown[tool.window ?? ""] = [...text].slice(Number(input.offset)).join("");
  const form = formFor(tool.output, record.name);
  const expected = tool.isMixed
    ? { type: record.name, item: projected(form.properties?.item ?? {}, shown) }
    : projected(form, shown);
  return (outcome) => demandEqual("the result", expected, resultOf(outcome));
}

export function expectDelete(call: Attempt): Check {
  const row = namedRow(call);
  if (!row) return refusal("not_found");
  const refused = unlessUntouchable(call, row);
  const fates = refused ? undefined : fatesOf(call, row);
  if (!fates) return refused ?? refusal("conflict");

  const left = (was: RawRow, is: RawRow | undefined) => {
    const { updatedAt, ...values } = is?.values ?? {};
    if (!is || is.isDeleted) return is && { isDeleted: true, values: is.values };
    // A hook may change more of a row whose reference is cleared.
    return { isDeleted: false, values: was.record.hooks ? pick(values, referringFields(was.record)) : values };
  };
  return (outcome) => {
    const hasHook = [...fates].some(([was, is]) => was.record.hooks && is && !is.isDeleted);
    if (hasHook && outcome.reply.code !== "ok") return unchanged(outcome);
    demandEqual("the result", naming(call.tool, row), resultOf(outcome));
    const told = (changes: readonly RowChange[]) =>
      Object.fromEntries(changes.map(([was, is]) => [was?.id ?? "new", was && left(was, is)]));
    demandEqual("the changes", told([...fates]), told(changedRows(outcome.before, outcome.after)));
  };
}

function agreeOnWrite(
  outcome: Observed,
  record: RecordDefinition,
  row: RawRow | undefined,
  fields: Values,
  again: unknown,
): void {
  const { reply, before, after, time } = outcome;
  const hasHtml = (name: string): boolean =>
    valuesUnder("html", { properties: { [name]: own(record.fields.properties, name) ?? {} } }, fields).length > 0;
  const names = fieldsOf(record.fields).map(([name]) => name);
  // What cleaning leaves may break the field's own rules. The property for HTML checks what it leaves.
  if (names.some(hasHtml) && reply.text.includes("HTML")) return void refusedWith("invalid_arguments", outcome);

  const stored = findVisible(after, record.name, idNamed(outcome.tool, resultOf(outcome)), unruled(outcome));
  demand(stored && stored.id === (row ?? stored).id, "the id of the written row", reply.text);
  const others = changedRows(before, after)
    .flat()
    .filter((each) => each && each.id !== stored.id);
  demand(others.length === 0, "no other row changed", others[0]?.id);

  const isSteady = (name: string): boolean => isDeepStrictEqual(own(fields, name), own(again as Values, name));
  // A table fills in what a new row lacks, and keeps what is `readOnly` up to date.
  const isTheTables = (name: string): boolean => {
    const { readOnly, from } = own(record.fields.properties, name) ?? {};
    return record.table !== undefined && (row ? readOnly === true && !from : !(name in fields));
  };
  const foreseeable = names.filter((name) => !isTheTables(name) && isSteady(name) && !hasHtml(name));
  const inForm = (values: Values): Values => (record.table ? asMeant(record.fields, values) : values);
  demandEqual("the stored fields", inForm(pick(fields, foreseeable)), inForm(pick(stored.values, foreseeable)));
  if (record.table) return;
  const { createdAt, updatedAt } = stored.values;
  const isSame = row && isDeepStrictEqual(row.values, stored.values);
  const times = { createdAt: row?.values.createdAt ?? time, updatedAt: isSame ? updatedAt : time };
  demandEqual("the times", times, { createdAt, updatedAt });
}
