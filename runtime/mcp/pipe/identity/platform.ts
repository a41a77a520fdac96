import type { Socket } from "node:net";

export interface RunningProcess {
  readonly parentPid: number;
  /** An absolute real path. Unlike `argv`, the process cannot rewrite it. */
  readonly executable: string;
  readonly argv: readonly string[];
  readonly cwd: string;
  /** Given where a process keeps the pid of a parent that has ended, which a later process may then take. */
  readonly startedAt?: bigint;
}

/** What an operating system must tell to identify a client. */
export interface Platform {
  peerPid(socket: Socket): number | undefined;
  /** Throws if the process is gone, or may not be read. */
  readProcess(pid: number): RunningProcess;
}
