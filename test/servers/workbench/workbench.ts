import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { newFolder, ROOT, writeInto } from "../../harness/folders.js";
import { toolCall } from "../../harness/raw-clients.js";
import { ResidentServer } from "../../harness/resident-server.js";

export const newWorkbench = () => ResidentServer.ofSpec(join(ROOT, "test/servers/workbench"));

/** Keeps calls in flight for as long as a test needs. */
export function newHold() {
  const folder = newFolder();
  const titles = (file: string) =>
    existsSync(join(folder, file)) ? readFileSync(join(folder, file), "utf8").trim().split("\n") : [];
  return {
    call: (id: string | number, title: string, revision?: string) => toolCall(id, "hold", { folder, title }, revision),
    titles,
    until: (file: "started" | "aborted", count = 1) =>
      vi.waitUntil(() => titles(file).length >= count, { timeout: 30_000, interval: 10 }),
    release: () => writeInto(folder, { release: "" }),
  };
}
