import { ToolError } from "../../base/tool-error.js";
import type { Site } from "../../definition/site.js";

/** What only the owner can allow, by names such as `record` and `record.field`. */
export interface Consent {
  readonly site: Site;
  /** The records and fields whose data may be lost. */
  readonly drop?: readonly string[];
  /** The fields whose stored secrets may be shown. */
  readonly unmask?: readonly string[];
}

/** Throws unless all that is `needed` has been given. The error has the one command that gives it. */
export function requireConsent(given: Consent, needed: Required<Omit<Consent, "site">>): void {
  const missing = (flag: keyof typeof needed): string[] => needed[flag].filter((name) => !given[flag]?.includes(name));
  const [lost, shown] = [missing("drop"), missing("unmask")];
  if (lost.length + shown.length === 0) return;
  const flags = (["drop", "unmask"] as const).flatMap((flag) => {
    const names = [...(given[flag] ?? []), ...missing(flag)];
    return names.length > 0 ? `--${flag} ${names.join(",")}` : [];
  });
  const ends = [lost.length > 0 && "delete that data for good", shown.length > 0 && "show those values from now on"];
  const sentences = [
    lost.length > 0 &&
      `The store holds data in ${lost.join(", ")}, which this spec does not have, so starting would lose it.`,
    shown.length > 0 && `The store holds secrets in ${shown.join(", ")}, which this spec would not mask.`,
    "The store is as it was. If the store is newer than this spec, run the newer one or restore a backup.",
    lost.length > 0 && "If it was renamed, add `renamedFrom` with the old name.",
    `To ${ends.filter(Boolean).join(" and ")}, run: ${given.site.commandLine(`migrate ${flags.join(" ")}`)}`,
  ];
  throw new ToolError("conflict", sentences.filter(Boolean).join(" "));
}
