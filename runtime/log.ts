import { destination, pino } from "pino";
import { maskCredentials } from "./text/credentials.js";

export type Log = (level: "info" | "warn" | "error", message: string) => void;

/** One JSON object a line on standard error, so that no text can pass for a second line. */
export function standardErrorLog(): Log {
  const logger = pino(
    { base: null, timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (level) => ({ level }) } },
    destination({ dest: 2, sync: true }),
  );
  return (level, message) => logger[level]("%s", maskCredentials(message));
}

export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return `a thrown ${typeof error}`;
  const cause = error.cause instanceof Error ? `\ncaused by ${error.cause}` : "";
  return (error.stack ?? error.message) + cause;
}
