import { expect, test, vi } from "vitest";
import { newFolder } from "../harness/folders.js";
import { start } from "../harness/processes.js";
import { PASSWORD, TestServer } from "../harness/server.js";

const SPEC = `specVersion: 1
server: { name: keeper, version: 1.0.0, http: {}, extension: ./extension.ts }
records:
  note: { fields: { title: string } }
tools:
  list_notes: { description: List the notes., list: note }
permissions:
  roles: { user: { read: all } }
  defaultRole: user
`;

/** It has a table of its own, and no `accountData`. */
const EXTENSION = `import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

export default {
  migrations: [{ name: "visits", up: (db, { key }) => db.schema.createTable("visits").addColumn("account", key).execute() }],
  commands: [{
    usage: "watch",
    description: "Run until Ctrl-C, and then tidy up for longer than other commands may.",
    async run({ signal }, context) {
      const [interrupted, running] = [once(process, "SIGINT"), setInterval(() => {}, 1000)];
      console.log("watching");
      await interrupted;
      await sleep(2500);
      clearInterval(running);
      await context.records().create("note", { title: "written afterwards" });
      return { text: "aborted: " + signal.aborted };
    },
  }],
};
`;

const server = TestServer.ofSpec(newFolder({ "server.yaml": SPEC, "extension.ts": EXTENSION }));

test("a command with a SIGINT listener of its own is left to deal with Ctrl-C", async () => {
  const { child, output, ended } = start(server.words("watch"));
  await vi.waitUntil(() => output.stdout.includes("watching") || child.exitCode !== null, { timeout: 60_000 });
  child.kill("SIGINT");
  expect(await ended).toMatchObject({ status: 0, stdout: "watching\naborted: false\n" });
});

test("what an extension keeps of a removed account goes to a later one only on request", async () => {
  const add = (...more: string[]) =>
    server.run(["account", "add", "ann", "--password-stdin", ...more], { input: PASSWORD });
  await add();
  expect((await server.run(["account", "remove", "ann"])).stderr).toContain("What else is stored under its name stays");
  await server.ok(["account", "remove", "ann", "--yes"]);
  expect(await add()).toMatchObject({ status: 1, stderr: expect.stringContaining("--inherit") });
  expect(await add("--inherit")).toMatchObject({ status: 0 });
});
