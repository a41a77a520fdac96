import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** Each start leaves a line in `started`, which outlives a host that is killed. */
export default async ({ folder, title }, { caller, records, signal }) => {
  appendFileSync(join(folder, "started"), `${title}\n`);
  signal.addEventListener("abort", () => appendFileSync(join(folder, "aborted"), `${title}\n`));
  while (!existsSync(join(folder, "release"))) await sleep(10, undefined, { signal });
  await records.note.create({ title });
  return { account: caller.account, title };
};
