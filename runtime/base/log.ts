import { type DestinationStream, destination, pino } from "pino";
import { maskCredentials } from "../text/credentials.js";

export type Log = (level: "info" | "warn" | "error", message: string) => void;

/** One JSON object a line on standard error, so that no text can pass for a second line. */
export function standardErrorLog(): Log {
  // A line that a full disk refuses is dropped. The stream would keep it, and every later one, in memory.
  const open = (): DestinationStream =>
    destination({ dest: 2, sync: true }).on("error", () => {
      stream = open();
    });
  let stream = open();
  const logger = pino(
    { base: null, timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (level) => ({ level }) } },
    { write: (line) => stream.write(line) },
  );
  return (level, message) => logger[level]("%s", maskCredentials(message));
}

export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return `a thrown ${typeof error}`;
  const cause = error.cause instanceof Error ? `\ncaused by ${error.cause}` : "";
  return (error.stack ?? error.message) + cause;
}
