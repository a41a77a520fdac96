import type { Socket } from "node:net";
import type { Program } from "../../../access/client-identity.js";
import { findLauncher } from "./find-launcher.js";
import { linux } from "./linux.js";
import { macos } from "./macos.js";
import type { Platform } from "./platform.js";
import { windows } from "./windows.js";

const PLATFORMS: Partial<Record<NodeJS.Platform, Platform>> = { linux, darwin: macos, win32: windows };

/**
 * The program that launched the front end at the other end of a socket, or undefined where the system cannot tell.
 * Call it as the connection is accepted, before the peer's pid can pass to another process.
 */
export function identifyPeer(socket: Socket): Program | undefined {
  const platform = PLATFORMS[process.platform];
  try {
    const frontEndPid = platform?.peerPid(socket);
    return platform && frontEndPid !== undefined ? findLauncher(frontEndPid, platform.readProcess) : undefined;
  } catch {
    return undefined;
  }
}
