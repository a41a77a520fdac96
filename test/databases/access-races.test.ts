import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { server } from "../../generated/helpdesk/server.js";
import { suspendTokens } from "../../runtime/access/suspensions.js";
import { hostOf } from "../harness/host.js";
import { PASSWORD } from "../harness/server.js";
import { KINDS, newDatabase } from "./new-database.js";

describe.each(KINDS)("while one replica changes an account on %s", (kind) => {
  const replicas = async () => {
    const database = await newDatabase(kind);
    return [(await hostOf(server, { database })).host, (await hostOf(server, { database })).host];
  };

  test("a token that the other revokes stays revoked", async () => {
    const [one, other] = await replicas();
    const account = await one.accounts.add("ada", PASSWORD);
    const [, { id }] = await one.tokens.createFor(account, { name: "laptop", days: 30 });
    let revoking: Promise<unknown> | undefined;
    await one.store.writer.transaction().execute((db) => {
      const revokingAfterTheRead = db.withPlugin({
        transformQuery: ({ node }) => node,
        transformResult({ result }) {
          revoking ??= other.tokens.revoke(id);
          return revoking.then(() => result);
        },
      });
      return suspendTokens(revokingAfterTheRead, server, { ...account, isDisabled: false });
    });
    expect(await one.tokens.list()).toEqual([]);
  });

  test("a sign-in on the other waits for the change and sees it", async () => {
    const [one, other] = await replicas();
    const account = await one.accounts.add("ada", PASSWORD);
    let checking: Promise<boolean> | undefined;
    await one.accounts.remove(account, async () => {
      checking = other.accounts.hasSamePassword(account);
      await Promise.race([checking, sleep(500)]);
    });
    expect(await checking).toBe(false);
  });
});
