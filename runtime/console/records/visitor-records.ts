import { createHmac } from "node:crypto";
import type { Account } from "../../access/accounts.js";
import { storedClaims } from "../../access/claims.js";
import { ToolError } from "../../base/tool-error.js";
import { plainOperation } from "../../core/request.js";
import { OWNER_ACCOUNT } from "../../definition/identify.js";
import type { Cell } from "../../definition/policy.js";
import type { RecordDefinition } from "../../definition/record.js";
import type { RecordPages } from "../../definition/record-pages.js";
import { putMarks } from "../../guards/hidden-values.js";
import { mask } from "../../guards/mask.js";
import { waysOf } from "../../policy/decide.js";
import type { ToolShape } from "../../policy/fields.js";
import { inputOfOne, reachedFields, toolsOfCell } from "../../policy/fields.js";
import { cellsOf } from "../../policy/roles.js";
import { argumentRules, binds, whyNotWith } from "../../policy/rules.js";
import { type Access, accessOf, withAccess } from "../../records/access.js";
import { type Row, titleOf } from "../../records/row.js";
import { type AnyRecords, type StoredRow, storedOf, storedRecords } from "../../records/stored-records.js";
import type { Values } from "../../schema/schema.js";
import { own, pick } from "../../schema/schema.js";
import { noteChange } from "../audit-change.js";
import type { ConsoleParts } from "../parts.js";
import type { Digest } from "./prints.js";
import { type Rights, rightsOf } from "./rights.js";

const READING = ["read", "list", "bin"];

/** The records as one visitor has them: an account, or without one the owner. */
export class VisitorRecords {
  readonly rights: readonly Rights[];

  constructor(
    private readonly parts: ConsoleParts,
    private readonly account: Account | undefined,
  ) {
    const { records, extension, catalogue, policy } = parts.server;
    this.rights = records
      .filter(({ name }) => own(extension?.console?.records, name) !== false)
      // Only the pipe's clients store rows under the owner's name.
      .filter(({ owned }) => account || !owned || catalogue.pipe)
      .map((record) => rightsOf(this.#granting(), record, account && cellsOf(policy, account.role)))
      .filter(({ read, create }) => read ?? create);
  }

  require<Need extends keyof Rights>(name: string, need?: Need): Rights & Required<Pick<Rights, Need>> {
    const rights = this.rights.find(({ record }) => record.name === name);
    if (rights && (need === undefined || rights[need])) return rights as Rights & Required<Pick<Rights, Need>>;
    if (!this.parts.recordStore.named.has(name)) throw new ToolError("not_found", "There is nothing at this path.");
    throw new ToolError("forbidden", "Your role does not allow this.");
  }

  for(action: string, ...needs: Cell[]): AnyRecords {
    const options = { summaryOnly: action === "list" };
    return storedRecords(this.parts.recordStore, (step) => this.#run(action, needs, step), options);
  }

  /** One step on a row that `Records` has no operation for. */
  onRow(action: string, need: Cell, step: (access: Access) => Promise<Row>): Promise<StoredRow> {
    return this.#run(action, [need], async (access) => {
      const row = await step(access);
      access.trace.target = titleOf(row);
      return storedOf(row);
    });
  }

  /**
   * A form meets the rules of each granting tool that takes one of the `changed` fields. The tool's arguments are taken
   * to be the row's `fields` as the form leaves them.
   */
  assertArguments(
    { caller }: Access,
    verb: "create" | "update",
    record: RecordDefinition,
    fields: Values,
    changed: readonly string[],
  ): void {
    if (!caller) return;
    for (const tool of toolsOfCell(this.#granting(), verb, record.name)) {
      if (verb === "update" && !reachedFields(tool, record).some((name) => changed.includes(name))) continue;
      const one = { ...tool, input: inputOfOne(tool), eachOf: undefined };
      const refusal = whyNotWith(this.parts.server.policy, caller, one, fields);
      if (refusal) throw new ToolError("forbidden", refusal);
    }
  }

  /** No page has the arguments of a list, a read or a delete, so such a tool grants nothing while a rule binds them. */
  #granting(): ToolShape[] {
    const isBound = (tool: ToolShape, role: string): boolean =>
      argumentRules(
        this.parts.server.policy,
        waysOf(tool).flatMap(({ needs }) => needs),
        tool.name,
      ).some((rule) => binds(rule, role));
    return [...this.parts.tools.values()].filter(
      (tool) => !this.account || tool.verb === "create" || tool.verb === "update" || !isBound(tool, this.account.role),
    );
  }

  /** Each step of an account is a request, audited as `console.ACTION`. Of the owner's, only changes are audited. */
  async #run<T>(action: string, needs: readonly Cell[], step: (access: Access) => Promise<T>): Promise<T> {
    const { callers, pipeline, recordStore } = this.parts;
    if (!this.account) {
      return withAccess(recordStore, OWNER_ACCOUNT, async (access) => {
        const result = await step(access);
        if (READING.includes(action)) return result;
        await access.work.write((db) => noteChange(this.parts, action, access.trace.target, db));
        return result;
      });
    }
    const { name, role } = this.account;
    const credentials = callers.known({ account: name, role, claims: storedClaims(this.account) }, "console");
    // An account reads its own audit entries.
    const untitled = this.rights.find(
      ({ record: { name, titleField }, read }) =>
        titleField && !own(read?.properties, titleField) && needs.some((cell) => cell.endsWith(`:${name}`)),
    );
    const operation = plainOperation(`console.${action}`, needs, (call) =>
      step(accessOf(recordStore, call)).finally(() => {
        if (untitled) call.trace.target = untitled.record.name;
      }),
    );
    const outcome = await pipeline.request(credentials, operation, {});
    if (outcome instanceof ToolError) throw outcome;
    return outcome;
  }

  /**
   * The row with only the fields that the visitor may read, and only the secrets that are revealed to them. A value
   * that the owner hid has its mark again, so that it counts as a secret.
   */
  visible({ record, read, revealable }: Rights, row: StoredRow): StoredRow {
    const marked = putMarks(record.fields, row.fields, row.hidden);
    const as = (role?: string) => mask(record.fields, marked, role);
    const masked = this.account ? { ...as(), ...pick(as(this.account.role), revealable) } : marked;
    const fields = pick(masked, Object.keys(read?.properties ?? {}));
    return { ...row, fields, title: own(fields, record.titleField ?? "") === undefined ? row.id : row.title };
  }

  /** The digests of one row's form say nothing of another's, and are no signature of a cursor. */
  digestFor(id: string): Digest {
    const key = createHmac("sha256", this.parts.recordStore.cursorKey()).update(`form ${id}`).digest();
    return (text) => createHmac("sha256", key).update(text).digest("base64url").slice(0, 16);
  }

  pagesOf({ name }: RecordDefinition): RecordPages & { readonly listPath: string; readonly icon: string } {
    const custom = own(this.parts.server.extension?.console?.records, name) || {};
    return { ...custom, listPath: custom.listAt ?? `/records/${name}`, icon: custom.icon ?? "file" };
  }
}
