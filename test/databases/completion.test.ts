import { expect, test } from "vitest";
import { server } from "../../generated/helpdesk/server.js";
import { answerInHost } from "../../runtime/mcp/host-methods.js";
import { hostOf } from "../harness/host.js";
import { KINDS, newDatabase } from "./new-database.js";

test.each(KINDS)("%s completes the beginning of an id", async (kind) => {
  const { host, call } = await hostOf(server, { database: await newDatabase(kind) });
  const ids: string[] = [];
  for (const subject of ["One", "Two"]) ids.push((await call("create_ticket", { subject, body: "" })).id);
  const caller = { name: "test", account: "@owner", role: "", cells: new Set(["read:ticket"] as const), rateKey: "" };
  for (const value of ["", "%", "-", ...[1, 9, 35, 36].map((length) => ids[0]?.slice(0, length) as string)]) {
    const params = { ref: { type: "ref/prompt", name: "triage" }, argument: { name: "id", value } };
    const values = ids.filter((id) => id.startsWith(value)).reverse();
    expect(await answerInHost(host, caller, { method: "completion/complete", params })).toEqual({
      result: { completion: { values, hasMore: false } },
    });
  }
});
