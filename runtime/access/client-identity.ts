import { basename } from "node:path";
import { digestOf } from "../base/secret-token.js";
import { shorten } from "../text/code-points.js";
import { maskCredentials } from "../text/credentials.js";
import { printable } from "../text/printable.js";

export interface Program {
  readonly executable: string;
  /** What an interpreter runs: a real path, `-m module`, `-cp path Class`, or `inline:` and a digest of the code. */
  readonly script?: string;
}

export interface ClientIdentity {
  readonly id: string;
  /** What the client calls itself, which proves nothing. */
  readonly label: string;
  readonly program: string;
  readonly path: string;
}

export const UNVERIFIED = "unverified";

/** The system says who a client is. Where it cannot, the label at least keeps honest clients apart. */
export function identityOf(program: Program | undefined, claimed: string | undefined): ClientIdentity {
  const name = program ? basename(program.script ?? program.executable) : UNVERIFIED;
  const label = shorten(printable(maskCredentials(claimed?.slice(0, 4096) ?? "")).trim() || name, 60);
  const path = program ? [program.executable, program.script ?? []].flat().join(" ") : UNVERIFIED;
  const id = digestOf(JSON.stringify(program ? [program.executable, program.script] : label)).slice(0, 12);
  return { id, label, program: name, path };
}

export function callerName({ id, label, program }: ClientIdentity): string {
  return `${shorten(label, 20)} (${shorten(program, 24)}) ${id}`;
}
