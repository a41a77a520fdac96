import type { DiagnosticCode } from "./catalogue.js";

export type Severity = "error" | "warning";

export interface Diagnostic {
  readonly severity: Severity;
  readonly code: DiagnosticCode;
  readonly file: string;
  /** Both count from 1, and a column counts UTF-16 code units, as editors do. */
  readonly line: number;
  readonly column: number;
  readonly message: string;
  readonly fix: string;
  /** The text of that line, unless the mistake is about a whole file or the line has a credential. */
  readonly sourceLine?: string;
}
