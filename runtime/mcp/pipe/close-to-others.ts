import { chmodSync } from "node:fs";
import type { Server } from "node:net";
import { restrictToUser } from "./identity/windows-owner.js";

/** Call it as soon as the server listens at `path`, before anything is awaited. */
export function closeToOthers(server: Server, path: string): void {
  if (process.platform === "win32") restrictToUser(server);
  else chmodSync(path, 0o600);
}
