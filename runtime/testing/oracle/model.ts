import { isDeepStrictEqual } from "node:util";
import { ToolError } from "../../base/tool-error.js";
import type { RecordDefinition } from "../../definition/record.js";
import { fieldsOf, own, pick, type Values } from "../../schema/schema.js";
import { MASK } from "../../text/mask.js";
import { demand, demandEqual, Mismatch } from "../mismatch.js";
import { changedRows, findVisible, type RawRow } from "../rig/rows.js";
import { isListing } from "../tested.js";
import type { Attempt, Observed, Trial } from "../trial.js";
import { valuesUnder } from "./conditions.js";
import { inOrder, isItemOf, itemOf, type Listed, listed, plain, quoted } from "./listing.js";
import { isAllowed } from "./matrix.js";
import { formFor, masked, projected } from "./view.js";
import { clearedBy, writtenFields } from "./writing.js";

/** A snippet has about 80 characters, so it need not hold a longer query. */
const QUOTED_QUERY = 30;

/** Makes the call, and holds its reply and the rows that it leaves against what the rows before it imply. */
export async function modelled(trial: Trial, call: Attempt): Promise<Observed> {
  const { tool, input, usable, before, account } = call;
  const record = tool.records.find(({ name }) => !tool.isMixed || name === input.type);
  const key = tool.isMixed ? "id" : (record?.key ?? "id");
  const row = record && findVisible(before, record.name, own(input, key), account);
  const isPermitted = isAllowed(tool, input.type, usable);
  const foresee = async (): Promise<Values | ToolError | undefined> =>
    record && isPermitted && (tool.verb === "create" || (tool.verb === "update" && row))
      ? writtenFields(call, record, tool.verb === "update" ? row : undefined).catch((error) =>
          error instanceof ToolError ? error : undefined,
        )
      : undefined;

  const foreseen = await foresee();
  const outcome = await trial.send(call);
  if (!isPermitted) refusedWith("forbidden", outcome);
  else if (tool.verb === "handler") return outcome;
  else if (isListing(tool)) agreeOnPage(outcome, listed(call));
  else if (clearedBy(call).some((name) => own(input, name) !== undefined)) refusedWith("invalid_arguments", outcome);
  else if (tool.verb === "create" && row && !(foreseen instanceof ToolError)) refusedWith("conflict", outcome);
  else if (!record || (tool.verb !== "create" && !row)) refusedWith("not_found", outcome);
  else if (row && tool.verb === "read") agreeOnRead(outcome, row);
  else if (row && tool.verb === "delete") agreeOnDelete(outcome, row, key);
  else if (foreseen instanceof ToolError) refusedWith(foreseen.code, outcome);
  else agreeOnWrite(outcome, record, row, foreseen ?? {}, record.hooks ? await foresee() : foreseen);
  return outcome;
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
  const rows = items.map((item) => {
    const { row } = remaining.find(({ row }) => isItemOf(tool, item, row)) ?? {};
    demand(row, "only rows that the caller may see, that match, and that no earlier page had", item);
    if (tool.verb === "list") demandEqual(itemOf(tool, row), item);
    else agreeOnHit(itemOf(tool, row), item, quoted(row, String(input.query)));
    return row;
  });
  const ids = rows.map(({ id }) => id);
  demand(new Set(rows).size === rows.length, "each row once", ids);
  const isSorted = rows.every((row, index) => inOrder(tool, rows[index - 1] ?? row, row) <= 0);
  demand(isSorted, `the order ${tool.order ?? "-createdAt"}`, ids);

  const last = nextCursor === null ? undefined : rows.at(-1);
  const left = remaining.filter(({ row }) => !rows.includes(row));
  const missed = left.find(({ row, isCertain }) => isCertain && (!last || inOrder(tool, row, last) < 0));
  if (missed) throw new Mismatch({ "also the item": itemOf(tool, missed.row) }, { ids, nextCursor });
  demand(items.length <= Number(input.limit), `at most ${input.limit} items`, ids);
  const mayGoOn = items.length === input.limit && left.length > 0;
  demand(nextCursor === null || mayGoOn, "no cursor, but after a full page that is not the last", { ids, nextCursor });
  return rows;
}

function agreeOnHit(expected: Values, { snippet, ...item }: Values, query: string): void {
  demandEqual(expected, item);
  const isQuoted = query.length > QUOTED_QUERY || plain(String(snippet)).includes(query);
  demand(isQuoted && String(snippet).isWellFormed(), "a snippet that holds the query", snippet);
}

function agreeOnRead(outcome: Observed, { record, values }: RawRow): void {
  const { tool, input, actor } = outcome;
  const shown = masked(record.fields, values, actor.role);
  const text = own(shown, tool.window ?? "");
  if (typeof text === "string" && text !== MASK)
    shown[tool.window ?? ""] = [...text].slice(Number(input.offset)).join("");
  const form = formFor(tool.output, record.name);
  const expected = tool.isMixed
    ? { type: record.name, item: projected(form.properties?.item ?? {}, shown) }
    : projected(form, shown);
  demandEqual(expected, resultOf(outcome));
}

function agreeOnDelete(outcome: Observed, row: RawRow, key: string): void {
  demandEqual({ [key]: row.id }, resultOf(outcome));
  const changes = changedRows(outcome.before, outcome.after);
  demandEqual(
    [{ id: row.id, left: row.record.softDelete ? { isDeleted: true, values: row.values } : undefined }],
    changes.map(([was, is]) => ({ id: was?.id, left: is && { isDeleted: is.isDeleted, values: is.values } })),
  );
}

/** `again` is from a second run of the hook. A field that differs between the two, such as a time, may be anything. */
function agreeOnWrite(
  outcome: Observed,
  record: RecordDefinition,
  row: RawRow | undefined,
  fields: Values,
  again: unknown,
): void {
  const { reply, before, after, account, time } = outcome;
  const hasHtml = (values: Values): boolean => valuesUnder("html", record.fields, values).length > 0;
  // What cleaning leaves may break the field's own rules. The property for HTML checks what it leaves.
  if (hasHtml(fields) && reply.text.includes("HTML")) {
    refusedWith("invalid_arguments", outcome);
    return;
  }

  const stored = findVisible(after, record.name, resultOf(outcome)[record.key], account);
  demand(stored && stored.id === (row ?? stored).id, "the id of the written row", reply.text);
  const changed = changedRows(before, after).map(([was, is]) => (was ?? is)?.id);
  demand(
    changed.every((id) => id === stored.id),
    "no other row changed",
    changed,
  );

  const names = fieldsOf(record.fields).map(([name]) => name);
  const foreseeable = names.filter(
    (name) =>
      (name !== record.key || name in fields) &&
      isDeepStrictEqual(own(fields, name), own(again as Values, name)) &&
      valuesUnder("html", { properties: pick(record.fields.properties ?? {}, [name]) as never }, fields).length === 0,
  );
  demandEqual(pick(fields, foreseeable), pick(stored.values, foreseeable));
  if (record.table) return;
  const { createdAt, updatedAt } = stored.values;
  const isSame = row && isDeepStrictEqual(row.values, stored.values);
  demandEqual(
    { createdAt: row?.values.createdAt ?? time, updatedAt: isSame ? updatedAt : time },
    { createdAt, updatedAt },
  );
}
