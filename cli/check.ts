import { renderDiagnostic } from "../generator/diagnostics/render.js";
import { compileAll, tally } from "./compile.js";

/** The findings are this command's result, so they go to standard output. */
export function check(specs: readonly string[], { json }: { readonly json?: boolean }): void {
  const { diagnostics, hasErrors } = compileAll(specs);
  if (json) {
    const rows = diagnostics.map(({ severity, code, file, line, column, message, fix }) => ({
      severity,
      code,
      file,
      line,
      column,
      message,
      fix,
    }));
    process.stdout.write(`${JSON.stringify(rows, null, 2)}\n`);
  } else {
    for (const diagnostic of diagnostics) process.stdout.write(`${renderDiagnostic(diagnostic)}\n\n`);
  }
  process.stderr.write(`${tally(diagnostics)}\n`);
  if (hasErrors) process.exitCode = 1;
}
