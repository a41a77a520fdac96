import type { VerbName } from "../../runtime/policy/verbs.js";
import { confirmModel } from "../language/confirm-spec.js";
import { milliseconds } from "../language/duration.js";
import type { DraftTool } from "../language/tool.js";
import type { Path } from "../load/tree.js";
import { TOOL_VERBS } from "../verbs/all-verbs.js";
import { defined } from "./defined.js";
import type { ToolModel } from "./model.js";

/** The absolute path of the file that the spec names at `path`. */
export type FileAt = (path: Path) => string;

export function toolModel(
  tool: DraftTool,
  serverTimeout: string | undefined,
  fileAt: FileAt,
  lineOf: FileAt,
): ToolModel {
  const [verb, timeout] = [tool.verb as VerbName, tool.spec.timeout ?? serverTimeout];
  return defined({
    name: tool.name,
    needs: tool.needs,
    needsByType: tool.needsByType,
    ...TOOL_VERBS[verb].signature(tool),
    timeoutMs: timeout === undefined ? undefined : milliseconds(timeout),
    confirm: confirmModel(tool.spec.confirm),
    action: defined({ verb, of: tool.of, ...TOOL_VERBS[verb].options?.(tool, fileAt, lineOf) }),
  });
}
