import { setTimeout as sleep } from "node:timers/promises";

/** A read of the embedded store can end before the next request is taken. This one waits, so that calls overlap. */
export default async ({ title }, { records }) => {
  await sleep(1);
  return records.note.list({ where: { title } });
};
