import type { Call } from "../../core/request.js";
import { type CALL, STAGES, type Stages } from "../../core/stages.js";
import { outputOf } from "../../guards/output.js";
import type { Schema, Values } from "../../schema/schema.js";
import { type ByName, mapped } from "../oracle/fields.js";
import type { Property } from "../property.js";
import type { Damage } from "../rig/rig.js";

/** A guard left out or weakened, or a slip of the generator's. Only the suite can put one into a host. */
export interface Fault {
  readonly name: string;
  readonly damage: Damage;
  /** The property to try first. */
  readonly suspect: Property;
  /** The wrong behaviour that it allows. It is matched against "expected WHAT; got CODE" of a failure. */
  readonly sign: RegExp;
  /** False where no call could tell the fault from the real guard. */
  readonly canShow: boolean;
}

/** Faults that show in the same way, by name. */
export function showing(suspect: Property, sign: RegExp, all: ByName<[canShow: unknown, damage: Damage]>): Fault[] {
  return Object.entries(all).map(([name, [canShow, damage]]) => ({ name, suspect, sign, canShow: !!canShow, damage }));
}

export function skipping(stage: keyof typeof STAGES): Damage {
  return { stages: { [stage]: () => {} } };
}

/** Runs a stage of a call as usual, but with these parts of the call changed. */
export function feeding(stage: keyof typeof CALL, change: (call: Call) => Partial<Call>): Damage {
  const fed: Stages["run"] = (call, ports) => STAGES[stage](Object.assign(call, change(call)), ports);
  return { stages: { [stage]: fed } };
}

/** Presents each result as if its tool had the output that `change` gives. `alter` has the last word. */
export function presenting(
  change: (output: Schema) => Schema,
  alter = (shown: Values, _returned: Values) => shown,
): Damage {
  const present: Stages["present"] = (call, ports) => {
    const { output } = call.operation as { output?: Schema };
    if (!output) return STAGES.present(call, ports);
    const value = alter(
      outputOf(change(output), ports.scrub)(call.result, call.caller.role).value,
      call.result as Values,
    );
    call.result = { content: [{ type: "text", text: JSON.stringify(value) }], structuredContent: value };
    return undefined;
  };
  return { stages: { present } };
}

/** Changes each field that has the keyword, at any depth of a schema. Without `change`, it loses the keyword. */
export function altering(
  keyword: keyof Schema,
  change = (_field: Schema): Schema => ({ [keyword]: undefined }),
): (schema: Schema) => Schema {
  const altered = (schema: Schema): Schema => ({
    ...schema,
    ...(schema.properties && { properties: mapped(schema.properties, altered) }),
    ...(schema.items && { items: altered(schema.items) }),
    ...(schema.anyOf && { anyOf: schema.anyOf.map(altered) }),
    ...(schema[keyword] !== undefined && change(schema)),
  });
  return altered;
}

/** The server that a generator would make if it lost this keyword of fields. */
export function dropping(keyword: keyof Schema): Damage {
  const drop = altering(keyword);
  return {
    generated: ({ records, tools }) => ({
      records: records.map((record) => ({ ...record, fields: drop(record.fields) })),
      tools: tools.map((tool) => ({ ...tool, input: drop(tool.input), output: tool.output && drop(tool.output) })),
    }),
  };
}
