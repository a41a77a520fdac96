import { type ChildProcessWithoutNullStreams, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

const scratch = mkdtempSync(join(tmpdir(), "tw-bench-"));
const children = new Set<ChildProcessWithoutNullStreams>();
/** Keeps the build cache out of the real home. */
const env = { ...process.env, HOME: scratch };

process.on("SIGINT", () => process.exit(130));
process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
});

export const newFolder = (): string => mkdtempSync(join(scratch, "d"));

export function startProgram(
  program: string,
  args: readonly string[],
  variables: object = {},
): ChildProcessWithoutNullStreams {
  const child = spawn(program, args, { env: { ...env, ...variables } });
  children.add(child.on("exit", () => children.delete(child)));
  return child;
}

export const startNode = (args: readonly string[], variables?: object): ChildProcessWithoutNullStreams =>
  startProgram(process.execPath, args, variables);

export async function runNode(args: readonly string[], input = ""): Promise<string> {
  const running = promisify(execFile)(process.execPath, args, { env, maxBuffer: 2 ** 30 });
  running.child.stdin?.end(input);
  return (await running).stdout.trim();
}

const PRINT_PEAK = 'data:text/javascript,process.on("exit", () => console.log(process.resourceUsage().maxRSS))';

export async function measureNode(args: readonly string[]): Promise<{ seconds: number; mb: number; printed: string }> {
  const started = performance.now();
  const printed = await runNode(["--import", PRINT_PEAK, ...args]);
  return { seconds: (performance.now() - started) / 1000, mb: Number(printed.split("\n").at(-1)) / 1024, printed };
}

export interface Served {
  readonly url: string;
  readonly pid: number;
  stop(signal?: NodeJS.Signals): Promise<unknown>;
}

/** Starts a server that prints its address once it is ready. */
export async function serve(args: readonly string[], variables?: object): Promise<Served> {
  const child = startNode(args, variables);
  child.stderr.resume();
  const [printed] = await once(child.stdout, "data", { signal: AbortSignal.timeout(60_000) });
  const stop = async (signal?: NodeJS.Signals) => child.kill(signal) && once(child, "exit");
  return { url: `${String(printed).split("\n")[0]}/mcp`, pid: Number(child.pid), stop };
}

export function residentMb(pid: number): number {
  return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}

export const openFiles = (pid: number): number => readdirSync(`/proc/${pid}/fd`).length;
