// Begins a write on the database in argv[2] with the limit in argv[4], and stops its own process at the moment in argv[3].
import { writeSync } from "node:fs";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { CompiledQuery } from "kysely";
import { openRemote } from "../../dist/runtime/store/dialects/remote.js";
import { Work } from "../../dist/runtime/store/work.js";

const [url, moment, limitMs] = process.argv.slice(2);
const { store } = await openRemote(url);
const work = new Work(store, limitMs ? Number(limitMs) : undefined);
const run = (text) => work.write((db) => db.executeQuery(CompiledQuery.raw(text)));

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
const end = work.commit(async () => {}).then(() => "committed");
console.log(await end.catch(() => work.abandon().then(() => "failed")));
await store.close();
