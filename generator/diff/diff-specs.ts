import type { Model } from "../model/model.js";
import { accessChanges } from "./access.js";
import { fieldAccessChanges } from "./field-access.js";
import { breaking, type DiffFinding, widening } from "./finding.js";
import { limitChanges } from "./limits.js";
import { recordChanges } from "./records.js";
import { followingRenames } from "./renames.js";
import { resourceChanges } from "./resources.js";
import { ruleChanges } from "./rules.js";
import { serverChanges } from "./server.js";
import { spellingOutDefaults } from "./setting-defaults.js";
import { toolChanges } from "./tools.js";

const COMPARISONS = [
  serverChanges,
  toolChanges,
  recordChanges,
  accessChanges,
  resourceChanges,
  ruleChanges,
  fieldAccessChanges,
  limitChanges,
];

export interface ServerFinding extends DiffFinding {
  readonly server: string;
}

/** Servers are paired by their command. Where there is one on each side, it is the same one under any name. */
export function diffSpecs(before: readonly Model[], after: readonly Model[]): ServerFinding[] {
  const isSingle = before.length === 1 && after.length === 1;
  const isSame = (a: Model, b: Model): boolean => isSingle || a.catalogue.command === b.catalogue.command;
  const of = ({ catalogue }: Model, findings: readonly DiffFinding[]): ServerFinding[] =>
    findings.map((finding) => ({ server: catalogue.command, ...finding }));
  const removed = before.filter((was) => !after.some((now) => isSame(was, now)));
  return [
    ...removed.flatMap((was) => of(was, [breaking("server", "The server is removed.")])),
    ...after.flatMap((now) => {
      const was = before.find((was) => isSame(was, now));
      if (was) return of(now, changes(followingRenames(was, now), now));
      const tools = now.tools.map(({ name }) => name).join(", ");
      return of(now, [widening("server", `The server is new, with the tools ${tools}.`)]);
    }),
  ];
}

function changes(before: Model, after: Model): DiffFinding[] {
  const [was, now] = [spellingOutDefaults(before), spellingOutDefaults(after)];
  return COMPARISONS.flatMap((compare) => compare(was, now));
}
