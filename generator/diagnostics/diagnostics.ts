import { CATALOGUE, type DetailsOf, type DiagnosticCode, type DiagnosticKind } from "./catalogue.js";
import type { Diagnostic } from "./diagnostic.js";
import { type FilePosition, lineAt } from "./position.js";

const MOST_ERRORS = 10_000;

/** Ends the check of a spec that is wrong in more places than anyone would read. */
export class TooManyErrors extends Error {}

/** Collects the diagnostics of one spec. */
export class Diagnostics {
  readonly #found: Diagnostic[] = [];
  readonly #seen = new Map<string, { readonly use: string; readonly messages: Set<string> }>();
  readonly #hiddenLines = new Set<string>();
  #errors = 0;

  /** Aliases put one piece of text to several uses. Only the first `use` that shows a mistake there reports it. */
  add<C extends DiagnosticCode>(position: FilePosition, code: C, details: DetailsOf<C>, use = ""): void {
    const place = `${code} ${position.offset} ${position.source.file}`;
    const seen = this.#seen.get(place) ?? { use, messages: new Set() };
    if (seen.use !== use) return;
    const { severity, say, hidesLine } = CATALOGUE[code] as DiagnosticKind<DetailsOf<C>>;
    const [message, fix] = say(details);
    if (seen.messages.has(message)) return;
    this.#seen.set(place, { use, messages: seen.messages.add(message) });
    const { line, column, text } = lineAt(position);
    if (hidesLine) this.#hiddenLines.add(`${line} ${position.source.file}`);
    const sourceLine = text === "" ? {} : { sourceLine: text };
    this.#found.push({ severity, code, file: position.source.file, line, column, message, fix, ...sourceLine });
    if (severity !== "error" || ++this.#errors !== MOST_ERRORS) return;
    this.add(position, "too-many-errors", { most: MOST_ERRORS });
    throw new TooManyErrors();
  }

  hasErrors(): boolean {
    return this.#errors > 0;
  }

  inReadingOrder(): Diagnostic[] {
    const shown = this.#found.map((diagnostic): Diagnostic => {
      const { sourceLine: _, ...bare } = diagnostic;
      return this.#hiddenLines.has(`${bare.line} ${bare.file}`) ? bare : diagnostic;
    });
    return shown.toSorted((a, b) =>
      a.file === b.file ? a.line - b.line || a.column - b.column : a.file < b.file ? -1 : 1,
    );
  }
}
