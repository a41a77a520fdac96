import { describeError } from "../../base/log.js";
import { shorten } from "../../text/code-points.js";
import { printable } from "../../text/printable.js";
import { Mismatch } from "../mismatch.js";
import { nameOf } from "../rig/channels.js";
import type { Attempt, Observed, Trial } from "../trial.js";
import { shownValue } from "./shown-value.js";

const LONGEST_LINE = 1200;
const LOG_LINES = 4;

/** All that it takes to see what went wrong, but for the command that repeats it. */
export function describeFailure(property: string, { story, channel, rig }: Trial, error: unknown): string {
  const calls = story.filter((entry) => typeof entry !== "string");
  const last: Partial<Observed> | undefined = calls.at(-1);
  const handled: object = last?.handled ?? {};
  const sent = calls.map(({ args }) => JSON.stringify(args).toLowerCase()).join();
  const named = rig.planted.filter(({ id }) => typeof id === "string" && sent.includes(`"${id.toLowerCase()}"`));
  const parts: Record<string, readonly (string | undefined)[]> = {
    tool: [last?.tool?.name],
    role: [last?.actor?.role],
    transport: [nameOf(channel)],
    rows: named.map(
      ({ record, account, isDeleted, values }) =>
        `${isDeleted ? "deleted " : ""}${record.name}${account ? ` of ${account}` : ""} ${shownValue(values)}`,
    ),
    calls: story.flatMap((entry) => (typeof entry === "string" ? `(${entry})` : describeCall(entry))),
    returned: last?.reply?.code === "internal" && "returned" in handled ? [shownValue(handled.returned)] : [],
    expected: [error instanceof Mismatch ? error.message : "an answer"],
    actual: error instanceof Mismatch ? [error.actual] : describeError(error).split("\n").slice(0, LOG_LINES),
    log: (last?.log ?? []).flatMap((entry) => entry.split("\n").slice(0, LOG_LINES)),
  };
  const line = (label: string, text: string) => `  ${label.padEnd(11)}${printable(shorten(text, LONGEST_LINE))}`;
  const lines = Object.entries(parts).flatMap(([label, texts]) =>
    texts.flatMap((text, index) => (text === undefined ? [] : line(index === 0 ? `${label}:` : "", text))),
  );
  return [`${property} failed`, ...lines].join("\n");
}

export function describeVacuity(property: string, unseen: readonly string[]): string {
  return [
    `${property} is vacuous`,
    `  never met: ${unseen.join("; ")}`,
    "  fix:       Give `examples` to the arguments that a handler or hook is choosy about. For a `table:` record, " +
      "have the extension's `testing.seed` store rows that show it.",
  ].join("\n");
}

function describeCall({ tool, args, account, actor, reply }: Attempt & Partial<Observed>): string[] {
  const cells = actor.cells ? ` with the cells [${actor.cells.join(" ")}]` : "";
  const off = actor.off?.length ? `, ${actor.off.join(" and ")} off` : "";
  return [
    // As they were sent, and so without those that are undefined.
    `${tool.name} ${shownValue(JSON.parse(JSON.stringify(args)))}`,
    `  by ${account} as ${actor.role}${cells}${off}`,
    ...(reply ? [`  → ${reply.result ? shownValue(reply.result) : reply.text}`] : []),
  ];
}
