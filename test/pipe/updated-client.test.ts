import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { Visitor } from "../console/browserless.js";
import { newFolder } from "../harness/folders.js";
import { rawStdio, textOf, toolCall } from "../harness/raw-clients.js";
import { ResidentServer } from "../harness/resident-server.js";

const LAUNCHER = `require("node:child_process").spawnSync(process.execPath, process.argv.slice(2), { stdio: "inherit" });`;

test("a client whose path holds its version is recognized after an update, and one click carries its matrix over", async () => {
  const paths = ["agent/versions/2.0.9.cjs", "agent/versions/2.0.10.cjs", "other/versions/2.0.9.cjs"];
  const folder = newFolder(Object.fromEntries(paths.map((path) => [path, LAUNCHER])));
  const novara = ResidentServer.built("novara");
  const token = await novara.ok(["enable"]);
  const host = await novara.serve();
  const arrive = async (path: string) => {
    const frontEnd = rawStdio([join(folder, path), ...novara.words("stdio", "--token", token)]);
    const reply = frontEnd.ask(toolCall(1, "list_items", { type: "memo" })).finally(() => frontEnd.child.stdin.end());
    const isIt = (client: { path: string }) => client.path.endsWith(path);
    const { id } = await vi.waitUntil(async () => (await novara.json(["clients"])).find(isIt), { timeout: 30_000 });
    return { id, reply };
  };
  const old = await arrive(paths[0]);
  await novara.ok(["clients", "approve", old.id]);
  await old.reply;
  await novara.ok(["clients", "grant", old.id, "read:memo"]);
  await novara.ok(["clients", "deny", old.id, "read:diary"]);

  const [updated, other] = [await arrive(paths[1]), await arrive(paths[2])];
  const owner = await Visitor.owner(novara, host.address);
  const { html } = await owner.open("/access");
  const offers = [...html.matchAll(/clients\/(\w+)\/approve"(?:(?!<\/form).)*name="like" value="(\w+)"/g)];
  expect(offers.map(([, id, like]) => [id, like])).toEqual([[updated.id, old.id]]);
  expect(host.output.stderr).toContain(`clients approve ${updated.id} --like ${old.id}`);

  await owner.submit(`/access/clients/${updated.id}/approve`, { like: old.id });
  expect(textOf(await updated.reply)).toBe('{"items":[],"nextCursor":null}');
  const grants = async () => (await novara.json(["clients"])).map(({ grants }) => grants.join());
  const carried = "read:memo,read:todo,read:note,read:path";
  expect(await grants()).toEqual([carried, carried, ""]);

  await novara.ok(["clients", "revoke", old.id]);
  expect((await owner.post(`/access/clients/${other.id}/approve`, { like: old.id })).status).toBe(409);
  await novara.ok(["clients", "approve", other.id, "--like", updated.id]);
  await other.reply;
  expect(await grants()).toEqual(["", carried, carried]);
});
