import { keysOf, mayOmitKey } from "../../runtime/policy/keys.js";
import type { Schema } from "../../runtime/schema/schema.js";
import type { Model, RecordModel } from "../model/model.js";
import { isNeeded } from "../model/schema-tree.js";
import { accessType, recordConstant, recordFile } from "./file-names.js";
import { block, Code, literal, propertyName } from "./literal.js";
import { Module } from "./module.js";
import type { OutputFile } from "./output-file.js";
import { namedTypes, typebox } from "./typebox.js";

export function emitRecords({ records, types }: Model, folder: string): OutputFile[] {
  const named = namedTypes(types);
  return records.map((record) => {
    const module = new Module(folder, recordFile(record.name), [recordConstant(record.name), accessType(record.name)]);
    module.constant("fields", typebox(module, record.fields, named(module)), { isExported: false });
    addTypes(module, record);
    const hooks = record.hooks && new Code(module.defaultOf("hooks", record.hooks));
    const definition = block({ ...record, fields: new Code("fields"), hooks });
    module.constant(recordConstant(record.name), `${module.value("defineRecord")}<Fields>(${definition})`, {
      type: module.type("RecordDefinition"),
    });
    return module.print();
  });
}

function addTypes(module: Module, record: RecordModel): void {
  const [{ name, fields, table }, keys] = [record, keysOf(record)];
  const all = Object.entries(fields.properties ?? {});
  const those = (test: (field: Schema, name: string) => unknown): string =>
    all.flatMap(([name, field]) => (test(field, name) ? literal(name) : [])).join(" | ") || "never";
  const added = [
    ...keys.filter((key) => !all.some(([name]) => name === key)),
    ...(table ? [] : ["createdAt", "updatedAt"]),
  ];

  const isGiven = (name: string): boolean => isNeeded(fields, name) && !(keys.includes(name) && mayOmitKey(record));
  module.statement("");
  module.alias("Fields", `${module.type("Static")}<typeof fields>`);
  module.alias(
    "Row",
    added.length > 0 ? `Fields & { ${added.map((name) => `${propertyName(name)}: string`).join("; ")} }` : "Fields",
  );
  module.alias(
    "New",
    `Pick<Fields, ${those((field, name) => !field.readOnly && isGiven(name))}> & ` +
      `Partial<Pick<Fields, ${those((field, name) => !field.readOnly && !isGiven(name))}>>`,
  );
  module.alias(
    "Changes",
    `Partial<Pick<Fields, ${those((field, name) => !field.readOnly && !field.immutable && !keys.includes(name))}>>`,
  );
  const key = keys.map(literal).join(" | ") || "never";
  const id = record.keys ? `, Pick<Row, ${key}>` : "";
  module.alias(accessType(name), `${module.type("RecordAccess")}<Row, New, Changes, ${key}${id}>`);
  module.alias("Hook", `${module.type("WriteHook")}<Fields>`);
}
