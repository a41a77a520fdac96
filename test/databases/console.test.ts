import { expect, it } from "vitest";
import { Visitor } from "../console/browserless.js";
import { TestServer } from "../harness/server.js";
import { KINDS, newDatabase } from "./new-database.js";

it.each(KINDS)("serves the console from %s", async (kind) => {
  const server = TestServer.built("helpdesk", undefined, ["--database", await newDatabase(kind)]);
  const { address, stop } = await server.serve();
  const owner = await Visitor.owner(server, address);
  const ada = await owner.addAccount("Ada", "supervisor");
  await owner.submit("/switches/deletes", { on: "on" });

  const { path } = await ada.submit("/records/ticket/new", { subject: "Printer 🖨", body: "Smoke", status: "open" });
  await ada.submit(`${path}/delete`);
  expect((await ada.open("/bin")).text).toContain("Printer 🖨");
  await ada.submit(`${path.replace("/records", "/bin")}/restore`);
  expect((await ada.open("/records/ticket?q=SMOKE")).text).toContain(path);

  const before = encodeURIComponent("9999-01-01T00:00:00.000Z_0");
  expect((await owner.open("/audit")).text).toContain("console.restore");
  expect((await ada.open(`/audit?outcome=ok&hours=1&before=${before}`)).text).toContain("console.restore");
  expect((await owner.open("/audit?caller=ada+(console)")).text).toContain("No call matches");

  expect((await ada.api("POST", "/mcp/tokens", { name: "x", expiresInDays: 30 })).status).toBe(200);
  expect((await ada.api("DELETE", "/mcp/tokens/%00")).status).toBe(404);
  expect((await ada.api("POST", "/auth/logout")).status).toBe(204);
  expect((await ada.api("GET", "/auth/session")).status).toBe(401);
  await stop();
});
