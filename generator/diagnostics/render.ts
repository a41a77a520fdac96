import type { Diagnostic } from "./diagnostic.js";

const SHOWN_BEFORE = 80;
const SHOWN_IN_ALL = 140;

/** What could move a terminal's cursor, recolour it, or reorder the text on it. */
const CONTROL = /[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029]/gu;
const NO_WIDTH = /[\p{Mn}\p{Me}\p{Cf}]/gu;
const DOUBLE_WIDTH =
  /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60\u{20000}-\u{3fffd}\p{EPres}]/gu;

export function renderDiagnostic(diagnostic: Diagnostic): string {
  const { file, line, column, severity, code, message, fix, sourceLine } = diagnostic;
  return [
    harmless(`${file}:${line}:${column}: ${severity} ${code}: ${message}`),
    ...(sourceLine === undefined ? [] : excerpt(sourceLine, line, column)),
    `  fix: ${harmless(fix)}`,
  ].join("\n");
}

function excerpt(text: string, line: number, column: number): string[] {
  const caret = column - 1;
  const start = text.length > SHOWN_IN_ALL ? Math.max(0, caret - SHOWN_BEFORE) : 0;
  const end = start + SHOWN_IN_ALL;
  const before = (start > 0 ? "…" : "") + harmless(text.slice(start, caret));
  const after = harmless(text.slice(caret, end)) + (end < text.length ? "…" : "");
  const indent = before.replace(NO_WIDTH, "").replace(DOUBLE_WIDTH, "  ").replace(/./gu, " ");
  return [`  ${line} | ${before}${after}`, `  ${" ".repeat(String(line).length)} | ${indent}^`];
}

function harmless(text: string): string {
  return text.replaceAll("\t", "→").replace(CONTROL, "\ufffd");
}
