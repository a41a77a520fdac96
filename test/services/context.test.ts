import { expect, test, vi } from "vitest";
import { server as helpdesk } from "../../generated/helpdesk/server.js";
import { verbs } from "../../runtime/actions/verbs.js";
import type { RecordDefinition } from "../../runtime/definition/record.js";
import type { Tool } from "../../runtime/definition/tool.js";
import { callTool } from "../../runtime/mcp/served.js";
import { hostOf } from "../harness/host.js";

const TEXT = { type: "string" } as const;
const NOTE: RecordDefinition = {
  name: "note",
  key: "id",
  fields: { type: "object", properties: { title: TEXT }, required: ["title"] },
  hooks: ({ after }) => (after.title === "hang" ? new Promise(() => {}) : undefined),
};

/** A host whose one external tool, `act`, runs this. */
async function hostWith(run: Parameters<typeof verbs.handler>[0]) {
  const input = { type: "object", properties: { title: TEXT, pin: { ...TEXT, secret: true } } } as const;
  const act: Tool = {
    name: "act",
    needs: ["create:note"],
    external: true,
    timeoutMs: 1000,
    input,
    handler: verbs.handler(run),
  };
  const { host, logged } = await hostOf({ ...helpdesk, records: [NOTE], tools: [act] });
  const caller = { name: "ada", account: "ada", role: "agent", cells: new Set(["create:note"] as const) };
  const call = async (args = {}, claims?: Record<string, unknown>) =>
    (await callTool(host, { ...caller, claims }, "act", args))?.content;
  return { call, logged, host };
}

const text = (value: unknown) => [{ type: "text", text: JSON.stringify(value) }];
const refusal = (start: RegExp) => [{ type: "text", text: expect.stringMatching(start) }];

test("a handler gets the caller's claims, and its log masks the call's secrets", async () => {
  const { call, logged } = await hostWith(({ pin }, { caller, log }) => {
    log("info", `tried ${pin}`);
    return text(caller.claims);
  });
  expect(await call({ pin: "4321" }, { team: "red" })).toEqual(text({ team: "red" }));
  expect(logged).toContain("act: tried ****");
  expect(await call()).toEqual(text({}));
});

test("an external tool does not run if its entry cannot be written", async () => {
  const run = vi.fn(() => text("ran"));
  const { call, host } = await hostWith(run);
  await host.store.writer.schema.dropTable("tw_audit_writes").execute();
  expect(await call()).toEqual(refusal(/^internal/));
  expect(run).not.toHaveBeenCalled();
});

test("a hook that hangs gives the writer back at the time limit, and an ended call can do no more", async () => {
  const contexts = [];
  const { call } = await hostWith(async ({ title }, context) => {
    contexts.push(context);
    await context.records.note.create({ title });
    return text("stored");
  });
  expect(await call({ title: "hang" })).toEqual(refusal(/^unavailable/));
  expect(await call({ title: "next" })).toEqual(text("stored"));
  await expect(contexts[1].records.note.create({ title: "late" })).rejects.toThrow("has ended");
  await expect(contexts[1].fetch("data:,late")).rejects.toThrow("aborted");
});
