import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { server } from "../../generated/novara/server.js";
import { dispatch } from "../../runtime/command-line/dispatch.js";
import { siteOf } from "../../runtime/definition/site.js";
import type { TestClient } from "../harness/clients.js";
import { newFolder } from "../harness/folders.js";
import { hostOf } from "../harness/host.js";
import { TestServer } from "../harness/server.js";
import { filesHolding } from "../vault/files.js";

const KILLS = Number(process.env.KILLS ?? 10);
/** Only a vault's first password turns plain files into encrypted ones, so each vault takes just this many kills. */
const KILLS_A_VAULT = 5;
const content = "canary ".repeat(2000);

async function servedVault() {
  const novara = TestServer.built("novara");
  const site = siteOf(server.catalogue, { data: novara.data });
  /** What the command line sends, without the half second that starting it takes. */
  const send = (usage: string, password?: string, args: string[] = [], next?: string) =>
    dispatch(server, site, { usage, password, invocation: { args, options: {}, flags: {}, cwd: "/", password: next } });
  const host = await novara.serve();
  const client = await novara.connectStdio((await send("enable")).text as string);
  await Promise.all([client.call("list_items"), novara.approve("editor")]);
  return { novara, host, client, send };
}

async function listedIds({ call }: TestClient) {
  const ids: string[] = [];
  for (let cursor: string | undefined; cursor !== null; ) {
    const page = await call("list_items", { limit: 500, cursor });
    ids.push(...page.items.map(({ id }: { id: string }) => id));
    cursor = page.nextCursor;
  }
  return ids;
}

const moments = fc.sample(fc.integer({ min: 0, max: 700 }), { seed: 20261225, numRuns: KILLS, unbiased: true });
const vaults = Array.from({ length: KILLS / KILLS_A_VAULT }, () => [moments.splice(0, KILLS_A_VAULT)]);

test.each(vaults)(
  "kill -9 after %j ms loses no acknowledged write, and leaves a vault that opens",
  async (delays) => {
    let { novara, host, client, send } = await servedVault();
    const backup = join(newFolder(), "backup.db");
    const acknowledged: string[] = [];
    const write = async () => {
      const { structuredContent } = await client.raw("create_note", { title: "canary", content });
      return structuredContent && acknowledged.push((structuredContent as { id: string }).id);
    };
    for (let notes = 0; notes < 100; notes++) await write();
    let password: string | undefined;
    let passwords = 0;

    for (const delay of delays) {
      let next: string | undefined;
      const writing = (async () => {
        while (await write()) await sleep(10);
      })();
      const owning = (async () => {
        for (;;) {
          next = `password ${++passwords}`;
          await send("password set", password, [], next);
          password = next;
          await send("backup <file>", password, [backup]);
        }
      })().catch((error) => error.message);
      await sleep(delay);
      await host.stop("SIGKILL");
      await writing;
      expect(await owning).toMatch(/The host stopped before it answered/);

      host = await novara.serve();
      if ((await client.raw("list_items")).isError) {
        password = await send("unlock", next).then(
          () => next,
          () => send("unlock", password).then(() => password),
        );
        expect(filesHolding(novara.data, "canary")).toEqual([]);
      } else {
        expect(password, "an acknowledged password holds").toBeUndefined();
      }
      expect(await listedIds(client)).toEqual(expect.arrayContaining(acknowledged));
    }
    await host.stop();
    expect(readdirSync(novara.data).filter((name) => name.startsWith("draft"))).toEqual([]);

    if (!existsSync(backup)) return;
    const copy = await hostOf(server, { data: newFolder({ "store.db": readFileSync(backup) }) });
    for (let at = passwords; copy.host.vault.isLocked() && at > 0; at--) {
      // Past the lockout that the passwords before it would have caused.
      copy.clock.aheadMs += 3_600_000;
      await copy.host.vault.unlock(`password ${at}`).catch(() => {});
    }
    expect((await copy.call("list_items")).items).toHaveLength(100);
  },
  180_000,
);

test("when files cannot grow, each write says so and nothing is lost", async () => {
  const { novara, host, client, send } = await servedVault();
  const limitFiles = (bytes: number | string) => execFileSync("prlimit", [`--pid=${host.pid}`, `--fsize=${bytes}:`]);
  const acknowledged: string[] = [];
  const note = { title: "note", content };
  for (let notes = 0; notes < 20; notes++) acknowledged.push((await client.call("create_note", note)).id);
  const backup = join(newFolder(), "backup.db");
  await send("backup <file>", undefined, [backup]);
  const { size } = statSync(backup);

  limitFiles(size / 2);
  expect(await client.refusal("create_note", note)).toMatch(/^unavailable: .*disk.*Nothing was changed/);
  await expect(send("password set", undefined, [], "password")).rejects.toThrow(/disk/);
  await expect(send("backup <file>", undefined, [backup])).rejects.toThrow(/disk/);
  expect(statSync(backup).size).toBe(size);

  limitFiles("unlimited");
  acknowledged.push((await client.call("create_note", note)).id);
  await host.stop("SIGKILL");
  await novara.serve();
  expect(await listedIds(client)).toEqual(acknowledged.reverse());
});
