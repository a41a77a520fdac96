import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { server as helpdesk } from "../../generated/helpdesk/server.js";
import { specDigest } from "../../runtime/host/workers.js";
import { hostOf } from "../harness/host.js";
import { PASSWORD } from "../harness/server.js";

test("a job waits out an interval that is longer than a timer's longest", async () => {
  const runs = { monthly: 0, often: 0 };
  const jobs = [
    { everyMs: 30 * 86_400_000, run: async () => void runs.monthly++ },
    { everyMs: 5, run: async () => void runs.often++ },
  ];
  const { stop } = await hostOf({ ...helpdesk, extension: { jobs } });
  while (runs.often < 5) await sleep(5);
  await stop();
  expect(runs.monthly).toBe(1);
});

test("a token is refused while a new spec makes its role wider than its account's", async () => {
  const withViewer = (viewer: string[]) => ({
    ...helpdesk,
    policy: { ...helpdesk.policy, roles: { ...helpdesk.policy.roles, viewer } },
  });
  const { host, data, stop } = await hostOf(withViewer(["read:ticket"]));
  const account = await host.accounts.add("ada", PASSWORD, "agent");
  const [secret] = await host.tokens.createFor(account, { name: "laptop", days: 30, role: "viewer" });
  await stop();
  for (const [cell, revokedAt] of [
    ["create:article", "beyondRole"],
    ["read:ticket", null],
  ]) {
    const next = await hostOf(withViewer([cell]), { data });
    expect(await next.host.tokens.find(secret)).toMatchObject({ revokedAt });
    await next.stop();
  }
});

test("workers tell specs apart by a tool's guards", () => {
  const tools = helpdesk.tools.map((tool) => ({ ...tool, confirm: true }));
  expect(specDigest({ ...helpdesk, tools })).not.toBe(specDigest(helpdesk));
  expect(specDigest({ ...helpdesk })).toBe(specDigest(helpdesk));
});
