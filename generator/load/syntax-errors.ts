import type { YAMLError } from "yaml";
import type { Diagnostics } from "../diagnostics/diagnostics.js";
import { lineAt, type SpecFile } from "../diagnostics/position.js";

const LONGEST_TYPE_NAME = 64;

const PASTED = [
  [/^\s*```/, "this line is a Markdown code fence, which must be removed"],
  [/(^ *|:)\u00a0/, "this line has a no-break space where it needs a plain one"],
] as const;

/** What came along with a line that was copied from a page, and that the parser's own message would not name. */
export const pastedIn = (line: string): string | undefined => PASTED.find(([mark]) => mark.test(line))?.[1];

/** After one syntax error the parser misreads what follows, so only errors with a certain cause join the first. */
export function reportSyntaxErrors(errors: readonly YAMLError[], source: SpecFile, diagnostics: Diagnostics): void {
  for (const [index, error] of errors.toSorted((a, b) => a.pos[0] - b.pos[0]).entries()) {
    const [offset] = error.pos;
    const position = { source, offset };
    const type = listTypeAt(source.text, offset);
    if (type) {
      diagnostics.add({ source, offset: offset - type.length }, "unquoted-list-type", { type: `${type}[]` });
      continue;
    }
    if (index > 0) continue;
    if (error.code === "TAB_AS_INDENT" || /^ *\t/.test(lineAt(position).text)) {
      diagnostics.add(position, "tab-indent", {});
    } else if (error.code === "RESOURCE_EXHAUSTION") {
      diagnostics.add(position, "too-large", { limit: "nesting that YAML can be read to" });
    } else {
      const reason =
        pastedIn(lineAt(position).text) ?? error.message.replace(/^[A-Z](?=[a-z])/, (c) => c.toLowerCase());
      diagnostics.add(position, "yaml-syntax", { reason });
    }
  }
}

function listTypeAt(text: string, offset: number): string | undefined {
  if (!text.startsWith("[]", offset)) return undefined;
  return /[\w-]+$/.exec(text.slice(Math.max(0, offset - LONGEST_TYPE_NAME), offset))?.[0];
}
