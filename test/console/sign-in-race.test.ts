import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { server } from "../../generated/helpdesk/server.js";
import { RateLimits } from "../../runtime/access/rate-limits.js";
import { consoleListener } from "../../runtime/console/listener.js";
import { hostOf } from "../harness/host.js";

test("a password that is changed while it is being checked gives no session", async () => {
  const { host } = await hostOf(server);
  const account = await host.accounts.add("ada", "old password");
  const web = createServer(consoleListener(host, {})).listen(0, "127.0.0.1");
  onTestFinished(() => void web.close());
  await once(web, "listening");
  // This is called once the password has been found right.
  vi.spyOn(RateLimits.prototype, "giveBack").mockImplementationOnce(async () => {
    await host.accounts.setPassword(account, "new password");
  });
  const response = await fetch(`http://127.0.0.1:${(web.address() as AddressInfo).port}/api/v1/auth/login`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ login: "ada", password: "old password" }),
  });
  expect(RateLimits.prototype.giveBack).toHaveBeenCalled();
  expect(response.status).toBe(401);
  expect(await host.store.reader.selectFrom("tw_sessions").selectAll().execute()).toEqual([]);
});
