import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { server } from "../../generated/helpdesk/server.js";
import { addAccount, setAccountPassword } from "../../runtime/access/accounts.js";
import { consoleListener } from "../../runtime/console/listener.js";
import { hostOf } from "../harness/host.js";

test("a password that is changed while it is being checked gives no session", async () => {
  const { host } = await hostOf(server);
  const account = await addAccount(host, "ada", "old password");
  const web = createServer(consoleListener(host, {})).listen(0, "127.0.0.1");
  onTestFinished(() => void web.close());
  await once(web, "listening");
  // This is called once the password has been found right.
  vi.spyOn(host.rates, "giveBack").mockImplementationOnce(async () => {
    await setAccountPassword(host, account, "new password");
  });
  const response = await fetch(`http://127.0.0.1:${(web.address() as AddressInfo).port}/api/v1/auth/login`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ login: "ada", password: "old password" }),
  });
  expect(host.rates.giveBack).toHaveBeenCalled();
  expect(response.status).toBe(401);
  expect(await host.store.reader.selectFrom("tw_sessions").selectAll().execute()).toEqual([]);
});
