import { PassThrough, Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import type { Revision } from "../../runtime/definition/catalogue.js";
import { siteOf } from "../../runtime/definition/site.js";
import { serveFrontEnd } from "../../runtime/mcp/pipe/front-end.js";
import { newFolder } from "../harness/folders.js";
import { HANDSHAKE, initialize, message, STATELESS } from "../harness/raw-clients.js";

/** The reply of a front end that speaks only `protocols` to one last line, which has no newline. */
async function replyTo(sent: object, ...protocols: Revision[]) {
  const catalogue = { name: "a", command: "a", version: "1.0.0", pipe: { protocols, tokenEnv: "A" }, tools: [] };
  const site = siteOf(catalogue, { data: newFolder() });
  const output = new PassThrough();
  const input = Readable.from([Buffer.from(JSON.stringify(sent))]);
  await serveFrontEnd(catalogue, { site, token: undefined, input, output });
  return JSON.parse(await text(output.end()));
}

test("without 2026-07-28, a probe gets an error that makes a client fall back to initialize", async () => {
  expect((await replyTo(message(1, "server/discover", {}, STATELESS), HANDSHAKE)).error.code).toBe(-32601);
});

test("initialize gets the newest revision of the spec, and not of the SDK", async () => {
  const reply = await replyTo(initialize(HANDSHAKE), "2024-11-05", "2025-06-18", STATELESS);
  expect(reply.result.protocolVersion).toBe("2025-06-18");
});

test.each([
  [initialize(HANDSHAKE), HANDSHAKE],
  [initialize({ toString: 1 } as never), "unknown"],
  [message(1, "tools/list"), "unknown"],
  [message(1, "tools/list", {}, "2099-01-01"), "2099-01-01"],
])("with 2026-07-28 alone, %j is told what is supported", async (sent, requested) => {
  const { error } = await replyTo(sent, STATELESS);
  expect(error).toMatchObject({ code: -32022, data: { supported: [STATELESS], requested } });
});
