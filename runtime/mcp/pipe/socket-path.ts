import { createHash } from "node:crypto";
import { lstatSync, mkdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { ToolError } from "../../base/tool-error.js";

/** macOS has room for 104 bytes, with the NUL that ends them. */
const LONGEST_PATH = 103;

/**
 * Where the host of a data folder listens. It follows from that folder alone, since clients strip the environment:
 * hence `/tmp` and not `TMPDIR`. Throws ENOENT if the folder does not exist.
 */
export function socketPath(data: string): string {
  const folder = realpathSync.native(data);
  const name = createHash("sha256").update(folder).digest("hex").slice(0, 32);
  if (process.platform === "win32") return `\\\\.\\pipe\\toolwright-${name}`;
  const beside = join(folder, "host.sock");
  return Buffer.byteLength(beside) <= LONGEST_PATH ? beside : join(privateFolder(), `${name}.sock`);
}

/** Anyone may make a folder in `/tmp`, and whoever owns this one could pose as the host. */
function privateFolder(): string {
  const uid = process.getuid?.();
  const folder = `/tmp/toolwright-${uid}`;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const found = lstatSync(folder);
  if (found.isDirectory() && found.uid === uid && (found.mode & 0o077) === 0) return folder;
  throw new ToolError(
    "unavailable",
    `${folder} is not private to this user. Remove it, or use a data folder with a shorter path.`,
  );
}
