import { expect, test } from "vitest";
import { line, rawStdio, toolCall } from "../harness/raw-clients.js";
import { ResidentServer } from "../harness/resident-server.js";

test("a flood of wrong tokens leaves the log bounded, and the allowed calls in it", async () => {
  const novara = ResidentServer.built("novara");
  await novara.serve();
  const { client } = await novara.admitPipe("list_items", "editor");
  await client.call("create_note", { title: "Kept", content: "Text" });

  const stranger = rawStdio(novara.words("stdio", "--token", "wrong"));
  stranger.child.stdin.end(Array.from({ length: 11_000 }, (_, id) => line(toolCall(id, "list_items"))).join(""));
  expect((await stranger.ended).stdout.match(/unauthorized: /g)).toHaveLength(11_000);
  // The oldest entries are dropped in steps, as later ones are written.
  const late = rawStdio(novara.words("stdio", "--token", "wrong"));
  for (let id = 0; id < 256; id++) await late.ask(toolCall(id, "list_items"));

  const entries = await novara.json(["audit"]);
  const allowed = entries.filter(({ outcome }) => outcome === "ok");
  expect(allowed.map(({ tool }) => tool)).toEqual(["list_items", "create_note"]);
  expect(entries.length - allowed.length).toBeGreaterThanOrEqual(10_000);
  expect(entries.length - allowed.length).toBeLessThan(10_600);
});
