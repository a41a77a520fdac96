import type { Reporter } from "../diagnostics/reporter.js";
import { quote } from "../diagnostics/wording.js";
import type { Draft } from "../language/draft.js";
import { type Field, walkFields } from "../language/field.js";

const BELONGS = "the named arguments of a handler, and types that only inputs use; a result has nullable";

/** Only a handler can be handed null. A row stores none, and a map's value or a union's form is never left out. */
export function checkKeptNulls({ records, tools, fieldSets }: Draft, report: Reporter): void {
  const refuse = ({ name, path, spec }: Field, holder: string): void => {
    if (!spec.keepNull) return;
    const details = { key: "keepNull", owner: `${quote(name)} in ${holder}`, belongs: BELONGS };
    if (!report.isFlawed([...path, "keepNull"])) report.atKey([...path, "keepNull"], "misplaced-key", details);
  };
  const stored = [...records.values()].map(({ declared }) => declared);
  for (const { fields, owner } of [...stored, ...tools.flatMap(({ output }) => output ?? [])]) {
    for (const [field] of walkFields(fields)) refuse(field, owner);
  }
  for (const { members } of fieldSets.flatMap(({ fields }) => fields)) {
    if (members) for (const member of members.fields) refuse(member, members.owner);
  }
}
