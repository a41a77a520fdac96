import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { send } from "../mcp/http/reply.js";
import { assertRoom } from "../store/disk-room.js";
import { assertFits } from "../store/fit.js";
import type { Host } from "./host.js";

const HEALTH_WAIT_MS = 3000;

export async function sendHealth(host: Host, response: ServerResponse): Promise<void> {
  const status = await Promise.race([
    statusOf(host).catch(() => "unavailable"),
    sleep(HEALTH_WAIT_MS, "unavailable", { ref: false }),
  ]);
  send(response, { status: status === "unavailable" ? 503 : 200, body: { status } });
}

async function statusOf(host: Host): Promise<string> {
  if (!host.site.database) assertRoom(host.site.data);
  // A locked vault is as its owner wants it, and restarting it would not help.
  if (host.vault.isLocked()) return "locked";
  await assertFits(host);
  return "ok";
}
