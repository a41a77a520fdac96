import type { Socket } from "node:net";

export interface RunningProcess {
  readonly parentPid: number;
  /** An absolute real path. Unlike `argv`, the process cannot rewrite it. */
  readonly executable: string;
  readonly argv: readonly string[];
  readonly cwd: string;
}

/** What an operating system must tell to identify a client. Each answer is undefined where it cannot. */
export interface Platform {
  peerPid(socket: Socket): number | undefined;
  readProcess(pid: number): RunningProcess | undefined;
}
