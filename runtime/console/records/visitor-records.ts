import type { Account } from "../../access/accounts.js";
import { ToolError } from "../../base/tool-error.js";
import { plainOperation } from "../../core/request.js";
import type { RecordPages } from "../../definition/console.js";
import { OWNER_ACCOUNT } from "../../definition/identify.js";
import type { Cell } from "../../definition/policy.js";
import type { RecordDefinition } from "../../definition/record.js";
import { mask } from "../../guards/mask.js";
import { cellsOf } from "../../policy/roles.js";
import { accessOf, type WithAccess, withAccess } from "../../records/access.js";
import { type AnyRecords, type StoredRow, storedRecords } from "../../records/stored-records.js";
import { own, pick } from "../../schema/schema.js";
import type { ConsoleParts } from "../parts.js";
import { type Rights, rightsOf } from "./rights.js";

type Parts = Pick<ConsoleParts, "server" | "tools" | "callers" | "pipeline" | "recordStore">;

/** The records as one visitor has them: an account, or without one the owner. */
export class VisitorRecords {
  readonly rights: readonly Rights[];

  constructor(
    private readonly parts: Parts,
    private readonly account: Account | undefined,
  ) {
    const { records, extension, catalogue, policy } = parts.server;
    this.rights = records
      .filter(({ name }) => own(extension?.console?.records, name) !== false)
      // Only the pipe's clients store rows under the owner's name.
      .filter(({ owned }) => account || !owned || catalogue.pipe)
      .map((record) => rightsOf([...parts.tools.values()], record, account && cellsOf(policy, account.role)))
      .filter(({ read, create }) => read ?? create);
  }

  require<Need extends keyof Rights>(name: string, need?: Need): Rights & Required<Pick<Rights, Need>> {
    const rights = this.rights.find(({ record }) => record.name === name);
    if (rights && (need === undefined || rights[need])) return rights as Rights & Required<Pick<Rights, Need>>;
    if (!this.parts.recordStore.named.has(name)) throw new ToolError("not_found", "There is nothing at this path.");
    throw new ToolError("forbidden", "Your role does not allow this.");
  }

  /** The owner works on the store directly. Each step of an account is a request, audited as `console.ACTION`. */
  for(action: string, ...needs: Cell[]): AnyRecords {
    const { callers, pipeline, recordStore } = this.parts;
    const within: WithAccess = async (step) => {
      if (!this.account) return withAccess(recordStore, OWNER_ACCOUNT, step);
      const credentials = callers.known({ account: this.account.name, role: this.account.role }, "console");
      const operation = plainOperation(`console.${action}`, needs, (call) => step(accessOf(recordStore, call)));
      const outcome = await pipeline.request(credentials, operation, {});
      if (outcome instanceof ToolError) throw outcome;
      return outcome;
    };
    return storedRecords(recordStore, within, { summaryOnly: action === "list" });
  }

  /** The row with only the fields that the visitor may read, and only the secrets that are revealed to them. */
  visible({ record, read, revealable }: Rights, row: StoredRow): StoredRow {
    const as = (role?: string) => mask(record.fields, row.fields, role);
    const masked = this.account ? { ...as(), ...pick(as(this.account.role), revealable) } : row.fields;
    const fields = pick(masked, Object.keys(read?.properties ?? {}));
    return { ...row, fields, title: own(fields, record.titleField ?? "") === undefined ? row.id : row.title };
  }

  pagesOf({ name }: RecordDefinition): RecordPages & { readonly listPath: string; readonly icon: string } {
    const custom = own(this.parts.server.extension?.console?.records, name) || {};
    return { ...custom, listPath: custom.listAt ?? `/records/${name}`, icon: custom.icon ?? "file" };
  }
}
