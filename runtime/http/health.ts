import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { Host } from "../host/host.js";
import { readMeta } from "../store/meta.js";
import { send } from "./reply.js";

const HEALTH_WAIT_MS = 3000;

/** A locked vault is as its owner wants it, and restarting it would not help. */
export async function sendHealth({ vault, store }: Host, response: ServerResponse): Promise<void> {
  const ask = async (): Promise<string> => ((await readMeta(store.reader, "cursorKey")) ? "ok" : "unavailable");
  const status = vault.isLocked()
    ? "locked"
    : await Promise.race([ask().catch(() => "unavailable"), sleep(HEALTH_WAIT_MS, "unavailable", { ref: false })]);
  send(response, { status: status === "unavailable" ? 503 : 200, body: { status } });
}
