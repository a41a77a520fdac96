import type { TProperties, TSchema } from "typebox/type";
import * as Type from "typebox/type";
import type { Cell } from "../../../runtime/definition/policy.js";
import { VERB_POLICIES, type VerbName } from "../../../runtime/policy/verbs.js";
import type { Schema } from "../../../runtime/schema/schema.js";
import type { Reporter } from "../../diagnostics/reporter.js";
import { recordConstant, recordFile } from "../../emit/file-names.js";
import { literal } from "../../emit/literal.js";
import { either, setOf, text } from "../../language/building-blocks.js";
import type { Draft } from "../../language/draft.js";
import type { Field } from "../../language/field.js";
import type { DraftRecord } from "../../language/record.js";
import type { DraftTool } from "../../language/tool.js";
import { defined } from "../../model/defined.js";
import { always, LONGEST_ID, loosened, type NamedSchema, objectOf, optional } from "../../model/field-schema.js";
import type { RecordNames } from "../../model/model.js";
import type { VerbDescriptor } from "../descriptor.js";
import { idOf, keyNames, typeOf } from "./rows.js";

interface RecordVerb<Keys extends TProperties, Options extends object>
  extends Pick<VerbDescriptor<Keys, Options>, "schema" | "keys">,
    Partial<Omit<VerbDescriptor<Keys, Options>, "schema" | "keys">> {
  /** It acts on one row, which its first arguments name. */
  readonly takesKey?: boolean;
  /** Its other arguments, and its result if that is more than an id. Both get the first of the tool's records. */
  arguments?(tool: DraftTool, record: DraftRecord): NamedSchema[];
  result?(tool: DraftTool, record: DraftRecord): Schema;
  /** Those of its options that generated code must state, if not all. */
  emitted?(options: Options): object;
}

/** A verb whose key names one record or several, and which needs the cell of each that the policy gives it. */
export function overRecords<Keys extends TProperties, Options extends object = object>(
  verb: RecordVerb<Keys, Options>,
): VerbDescriptor<Keys, Options> {
  return {
    actsOn: (written) => written as RecordNames,
    needs({ verb: name, mixed, records }) {
      const cellOf = (record: DraftRecord) => `${VERB_POLICIES[name as VerbName].cell}:${record.name}` as Cell;
      if (!mixed) return { needs: records.map(cellOf) };
      return { needsByType: Object.fromEntries(records.map((record) => [record.name, cellOf(record)])) };
    },
    signature(tool) {
      const record = tool.records[0] as DraftRecord;
      const type = verb.takesKey ? always("type", typeOf(tool)) : optional("type", loosened(typeOf(tool)));
      const key = verb.takesKey ? keyNames(tool, record).map(([name, field]) => always(name, idSchema(field))) : [];
      return {
        input: objectOf([...(tool.mixed ? [type] : []), ...key, ...(verb.arguments?.(tool, record) ?? [])]),
        output: verb.result?.(tool, record) ?? objectOf(idOf(tool, record)),
      };
    },
    listedInput: verb.takesKey ? withUuid : undefined,
    emit({ action: { verb: _, of = [], ...options } }, module) {
      const imported = (record: string): string => module.value(recordConstant(record), recordFile(record));
      const stated = defined(verb.emitted?.(options as Options) ?? options);
      const records = typeof of === "string" ? imported(of) : `[${of.map(imported).join(", ")}]`;
      return Object.keys(stated).length > 0 ? [records, literal(stated)] : [records];
    },
    renamed: (tool, renames) => ({ ...tool, input: renames.row(tool.input, [tool.action.of].flat()[0]) }),
    ...verb,
    check(tool, report, draft) {
      checkRecordsExist(tool, report, draft);
      verb.check?.(tool, report, draft);
    },
  };
}

export function oneOrSeveral(does: string): TSchema {
  const several = setOf("Several records.", text("A record."), 1);
  return either(`${does} this record. With a list of records, the tool has a type argument.`, Type.String(), several);
}

function checkRecordsExist({ path, verb, of = [] }: DraftTool, report: Reporter, draft: Draft): void {
  const at = [...path, verb as VerbName];
  for (const [index, name] of [of].flat().entries()) {
    if (draft.records.has(name)) continue;
    if (report.isLost(["records", name])) report.lose(at);
    else report.atValue([...at, index], "unknown-record", { name, known: [...draft.records.keys()] });
  }
}

/** A malformed id is simply not found, so no format is enforced. */
function idSchema(key: Field): Schema {
  const { description } = key.spec;
  if (key.typeName === "integer") return defined({ type: "integer", description });
  return defined({ type: "string", minLength: 1, maxLength: LONGEST_ID, description });
}

/** Tells clients what an id looks like, although the server takes any and finds nothing. */
function withUuid(tool: DraftTool, input: Schema): Schema {
  const [record] = tool.records;
  if (!record || tool.records.some(({ spec }) => spec.table || spec.plainId)) return input;
  return {
    ...input,
    properties: { ...input.properties, [tool.mixed ? "id" : record.key.name]: { type: "string", format: "uuid" } },
  };
}
