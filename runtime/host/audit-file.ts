import { appendFileSync, closeSync, openSync } from "node:fs";
import { ToolError } from "../base/tool-error.js";
import type { Host } from "./host.js";

/** Appends each entry to a file as a line of JSON, or with `-` prints it. The store still has any that cannot be written. */
export function copyAuditLog({ watchers, log }: Pick<Host, "watchers" | "log">, path: string): void {
  try {
    if (path !== "-") closeSync(openSync(path, "a", 0o600));
  } catch (error) {
    throw new ToolError(
      "invalid_arguments",
      `The file of --audit-log cannot be opened (${(error as NodeJS.ErrnoException).code}).`,
    );
  }
  watchers.add((entry) => {
    const line = `${JSON.stringify(entry)}\n`;
    try {
      // It is opened for each line, so a file that was rotated away is made anew.
      if (path === "-") process.stdout.write(line);
      else appendFileSync(path, line, { mode: 0o600 });
    } catch (error) {
      log("error", `An entry could not be added to --audit-log (${(error as NodeJS.ErrnoException).code}).`);
    }
  });
}
