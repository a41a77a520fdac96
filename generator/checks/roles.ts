import type { Reporter } from "../diagnostics/reporter.js";
import { quote } from "../diagnostics/wording.js";
import type { Draft } from "../language/draft.js";
import type { Path } from "../load/tree.js";

export function checkRoles({ spec: { permissions }, fieldSets }: Draft, report: Reporter): void {
  const known = Object.keys(permissions?.roles ?? {});
  const checkRole = (name: string, path: Path): void => {
    if (permissions?.roles?.[name] || report.isLost(["permissions", "roles", name])) return;
    report.atValue(path, "unknown-role", { name, known });
  };
  if (permissions?.defaultRole !== undefined) checkRole(permissions.defaultRole, ["permissions", "defaultRole"]);
  for (const [name, { except = [] }] of Object.entries(permissions?.rules ?? {}))
    for (const [index, role] of except.entries()) checkRole(role, ["permissions", "rules", name, "except", index]);

  for (const { name, path, spec } of fieldSets.flatMap(({ fields }) => fields)) {
    for (const [index, role] of (spec.revealTo ?? []).entries()) checkRole(role, [...path, "revealTo", index]);
    if (!spec.revealTo || spec.secret || report.isLost([...path, "secret"])) continue;
    const owner = `${quote(name)}, which is not secret and so is shown to every role`;
    report.atKey([...path, "revealTo"], "misplaced-key", { key: "revealTo", owner, belongs: "a field with secret" });
  }
}
