import { ToolError } from "../../base/tool-error.js";
import type { View } from "../../definition/console.js";
import type { RecordDefinition } from "../../definition/record.js";
import { putMarks, takeMarks } from "../../guards/hidden-values.js";
import { keyValues } from "../../policy/keys.js";
import type { Access } from "../../records/access.js";
import { writing } from "../../records/access.js";
import { type Row, requireRow, titleOf } from "../../records/row.js";
import { type StoredRow, storedOf } from "../../records/stored-records.js";
import { checkWritable } from "../../records/writable.js";
import { createRow, updateRow } from "../../records/write-row.js";
import { InvalidValues, missing } from "../../schema/mistakes.js";
import { fieldsOf, own, pick, type Schema, type Values } from "../../schema/schema.js";
import { allFields } from "../../schema/walk.js";
import { STATUS } from "../failure.js";
import type { Worded } from "../messages.js";
import type { OwnVisit } from "../page.js";
import { formControls } from "./form-controls.js";
import { changesOf, formValues, type RowKeys } from "./form-values.js";
import { htmlLosses, type Loss } from "./html-losses.js";
import { recordLabel } from "./labels.js";
import { type Clash, Merge } from "./merge.js";
import { offeredFields, withBoxes, withoutBoxes } from "./offered-fields.js";
import { isSame, parsePrint, part, printOf } from "./prints.js";
import { referenceChoices } from "./references.js";
import type { Rights } from "./rights.js";
import { shownClash } from "./shown-clashes.js";

/** What a form is shown with. One that was refused also has why, in words for the visitor. */
interface Showing {
  readonly values: Values;
  readonly row?: StoredRow;
  readonly back: string;
  readonly refusal?: Worded & { readonly error: ToolError };
}

/** The form that makes or edits one row, for the length of one request. */
export class RecordForm {
  readonly offered: Schema;
  readonly keys: RowKeys = new Map();
  /** What a POST sent. */
  readonly typed: Values;
  readonly #record: RecordDefinition;
  #clashes: readonly Clash[] = [];
  #losses: ReadonlyMap<string, Loss> = new Map();
  #lossesKey = "";

  constructor(
    private readonly visit: OwnVisit,
    private readonly rights: Rights,
    private readonly writable: Schema,
  ) {
    this.#record = rights.record;
    this.offered = offeredFields(writable, visit.records.pagesOf(rights.record).notOffered ?? [], !visit.as);
    this.typed = formValues(this.offered, visit.form, this.keys);
  }

  create(): Promise<StoredRow> {
    const fields = this.#checked("ownCreate", withoutBoxes(this.offered, this.typed));
    this.#askAboutLosses(fields);
    return this.visit.records.onRow("create", `create:${this.#record.name}`, (access) => {
      this.visit.records.assertArguments(access, "create", this.#record, fields, Object.keys(fields));
      return createRow(access, this.#record, fields);
    });
  }

  /** Reads, merges and writes in one transaction, so that no change can come in between. */
  update(id: string): Promise<StoredRow> {
    return this.visit.records.onRow("update", `update:${this.#record.name}`, async (access) => {
      const row = await writing(access, this.#record, id, (db) => requireRow(access, db, this.#record, id));
      access.trace.target = titleOf(row);
      return this.#mergeInto(access, row);
    });
  }

  #mergeInto(access: Access, row: Row): Promise<Row> {
    const { visit, offered, typed, keys } = this;
    const record = this.#record;
    const stored = storedOf(row);
    const seen = visit.records.visible(this.rights, stored);
    const digest = visit.records.digestFor(seen.id);
    const theirs = withBoxes(offered, seen.fields);
    const isCurrent = (visit.form._version ?? seen.updatedAt) === seen.updatedAt;
    const base = parsePrint(visit.form._base) ?? (isCurrent ? printOf(offered, theirs, digest) : undefined);
    if (!base) throw new ToolError("conflict", "This has changed. Reload its page.");

    // A mistake must name its row by its place in the form, which the merge may change.
    const touched = fieldsOf(offered).filter(
      ([name, field]) => !isSame(printOf(field, own(typed, name), digest), part(base, name)),
    );
    const edited = pick(
      withoutBoxes(offered, typed),
      touched.map(([name]) => name),
    );
    this.#checked("ownUpdate", edited);

    const merge = new Merge(offered, { base, mine: typed, theirs }, { form: visit.form, keys }, digest);
    this.#clashes = merge.clashes;
    this.#askAboutLosses({ ...seen.fields, ...edited }, seen.fields);
    if (this.#clashes.some(({ chosen }) => !chosen)) {
      throw new ToolError("conflict", "This was changed while you were editing. Choose what to keep, and save again.");
    }

    const changes = changesOf(this.writable, seen.fields, withoutBoxes(offered, merge.values));
    const cleared = Object.keys(changes).filter((name) => changes[name] === undefined);
    const needed = cleared.filter((name) => record.fields.required?.includes(name));
    if (needed.length > 0) throw new InvalidValues(needed.map(missing));
    const edit = { stored: stored.fields, changes: takeMarks(record.fields, changes).fields, origins: merge.origins };
    const along = visit.records.pagesOf(record).alongWith?.(edit);
    const checked = this.#checked("ownUpdate", { ...changes, ...along });
    const left = { ...seen.fields, ...changes, ...checked, ...keyValues(record, row.id) };
    visit.records.assertArguments(access, "update", record, left, Object.keys(changes));
    return updateRow(access, record, row.id, checked, cleared);
  }

  /** A field's rules are for the text that was typed, without its mark. */
  #checked(writing: "ownCreate" | "ownUpdate", values: Values): Values {
    const { fields, hidden } = takeMarks(this.#record.fields, values);
    return putMarks(this.#record.fields, checkWritable(this.#record, writing, fields), hidden);
  }

  #askAboutLosses(values: Values, stored?: Values): void {
    this.#losses = htmlLosses(this.#record.fields, values, stored);
    this.#lossesKey = this.visit.records.digestFor("")(JSON.stringify([...this.#losses]));
    if (this.#losses.size === 0 || this.visit.form._cleaned === this.#lossesKey) return;
    throw new ToolError("invalid_arguments", "Nothing is saved yet, because part of the HTML would be removed.");
  }

  async view({ values, row, back, refusal }: Showing): Promise<View> {
    const { visit, offered } = this;
    const { t, form, records } = visit;
    const choices = await referenceChoices(records, offered);
    const mistakes = new Set(refusal?.error instanceof InvalidValues ? refusal.error.mistakes : []);
    const fixed = Object.fromEntries(
      Object.entries(row?.fields ?? {}).filter(([name]) => !own(offered.properties, name)),
    );
    const keys = refusal && this.keys;
    const controls = formControls(offered, values, {
      choices,
      isNew: !row,
      fixed,
      keys,
      mistakes,
      losses: this.#losses,
      t,
    });
    // The form keeps the base that it was opened with until it is saved.
    const opened = row && !refusal && JSON.stringify(printOf(offered, values, records.digestFor(row.id)));
    const isMarked = refusal?.error instanceof InvalidValues && mistakes.size === 0;
    return {
      view: "console/record-form",
      title: t(row ? "Edit {kind}" : "New {kind}", { kind: recordLabel(this.#record, "within", t) }),
      section: records.pagesOf(this.#record).listPath,
      status: refusal && STATUS[refusal.error.code],
      data: {
        record: this.#record.name,
        controls,
        isLive: allFields(offered).some(({ secret, html }) => typeof secret === "object" || typeof html === "object"),
        isEdit: row !== undefined,
        base: opened || form._base,
        version: refusal ? form._version : row?.updatedAt,
        clashes: this.#clashes.map((clash) => shownClash(clash, { choices, t })),
        cleaned: this.#losses.size > 0 && { key: this.#lossesKey, isAccepted: form._cleaned === this.#lossesKey },
        back,
        error: isMarked ? { message: t("Nothing is saved yet. Correct what is marked.") } : refusal,
      },
    };
  }
}
