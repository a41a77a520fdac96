import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newFolder, ROOT } from "../harness/folders.js";
import { HANDSHAKE, STATELESS } from "../harness/raw-clients.js";
import { ResidentServer } from "../harness/resident-server.js";

test("one line of Raindrop's spec adds 2026-07-28", async () => {
  const spec = join(ROOT, "spec/raindrop");
  const files = readdirSync(spec).map((name) => [
    `spec/raindrop/${name}`,
    readFileSync(join(spec, name), "utf8").replace(
      `protocols: [${HANDSHAKE}]`,
      `protocols: [${HANDSHAKE}, ${STATELESS}]`,
    ),
  ]);
  const checkout = newFolder(Object.fromEntries(files));
  symlinkSync(join(ROOT, "servers"), join(checkout, "servers"));
  const newer = ResidentServer.ofSpec(join(checkout, "spec/raindrop"));
  const { url } = await newer.serve();
  const secret = await newer.account("ada");

  const client = await newer.connect(url, secret, "2.x");
  expect(client.sdk.getNegotiatedProtocolVersion()).toBe(STATELESS);
  for (const { call } of [client, await newer.connect(url, secret, "1.x")]) {
    expect(await call("list_entries")).toEqual({ items: [], nextCursor: null });
  }
});
