import type { Socket } from "node:net";
import { findLauncher, type Program } from "./find-launcher.js";
import { linux } from "./linux.js";
import type { Platform } from "./platform.js";

export type { Program };

const PLATFORMS: Partial<Record<NodeJS.Platform, Platform>> = { linux };

/**
 * The program that launched the front end at the other end of a Unix socket, or undefined where the system cannot
 * tell. Call it as the connection is accepted, before the peer's pid can pass to another process.
 */
export function identifyPeer(socket: Socket): Program | undefined {
  const platform = PLATFORMS[process.platform];
  const frontEndPid = platform?.peerPid(socket);
  return platform && frontEndPid !== undefined ? findLauncher(frontEndPid, platform.readProcess) : undefined;
}
