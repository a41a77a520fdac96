// Begins a write on the database in argv[2] with the limit in argv[4], and stops its own process at the moment in argv[3].
import { writeSync } from "node:fs";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { CompiledQuery } from "kysely";
import { openRemote } from "../../dist/runtime/store/dialects/remote.js";

const [url, moment, limitMs] = process.argv.slice(2);
const { store } = await openRemote(url);
const turn = { limitMs: limitMs ? Number(limitMs) : undefined, isWanted: () => true };
const transaction = await store.writerFor(turn).startTransaction().execute();
const run = (text) => transaction.executeQuery(CompiledQuery.raw(text));

// What is sent or received here is too much for the sockets' buffers, so the database is left in mid-statement.
const MOMENTS = {
  idle: async () => {},
  sending: () => run(`select length('${"x".repeat(40e6)}')`),
  receiving: () => run("select repeat('x', 40000000)"),
};

await run("insert into notes values ('half')");
const step = MOMENTS[moment]().catch(() => {});
await setImmediate();
writeSync(1, "stopping\n");
process.kill(process.pid, "SIGSTOP");

await step;
await sleep(100);
const end = transaction
  .commit()
  .execute()
  .then(() => "committed");
console.log(
  await end.catch(() =>
    transaction
      .rollback()
      .execute()
      .then(() => "failed"),
  ),
);
await store.close();
