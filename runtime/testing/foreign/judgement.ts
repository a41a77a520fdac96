import { isCallToolResult } from "@modelcontextprotocol/client";
import type { ValidateFunction } from "ajv";
import type { Values } from "../../schema/schema.js";
import type { Ending } from "./connection.js";

const INTERNAL_ERROR = -32603;

/** Frameworks pass a handler's exception on as a tool's error, where only its words tell it from a refusal. */
const SLIP =
  /^internal:|Cannot (?:read|set) propert|Cannot destructure|is not (?:a function|iterable|defined)|Maximum call stack|Invalid (?:string|array) length|Traceback \(most recent|object has no attribute|NullPointerException/;

export interface Judgement {
  readonly outcome: "accepted" | "refused" | "silence" | "crashed";
  /** The server's words, or what is wrong with its result. */
  readonly detail: string;
  /** Whether the answer is wrong whatever the input was. */
  readonly isFault: boolean;
}

export function judge(answer: Ending, fitsOutput: ValidateFunction | undefined): Judgement {
  if (answer.kind === "result") return judgeResult(answer.result, fitsOutput);
  if (answer.kind !== "error") {
    return { outcome: answer.kind === "broken" ? "crashed" : "silence", detail: answer.message, isFault: false };
  }
  const isFault = answer.code === INTERNAL_ERROR || answer.code >= 500;
  const detail = `${isFault ? "internal " : ""}error ${answer.code}: ${answer.message}`;
  return { outcome: "refused", detail, isFault };
}

function judgeResult(result: Values, fitsOutput: ValidateFunction | undefined): Judgement {
  const outcome = result.isError ? "refused" : "accepted";
  const fault = (detail: string): Judgement => ({ outcome, detail, isFault: true });
  if (!isCallToolResult(result)) return fault("a result that is not a list of MCP content blocks");
  const { structuredContent, content, isError } = result;
  if (fitsOutput && structuredContent === undefined && !isError) {
    return fault("no structuredContent, although it has an output schema");
  }
  if (fitsOutput && structuredContent !== undefined && !fitsOutput(structuredContent)) {
    const [error] = fitsOutput.errors ?? [];
    return fault(`a result that breaks its output schema: ${error?.instancePath || "the whole"} ${error?.message}`);
  }
  const text = isError ? content.flatMap((block) => (block.type === "text" ? block.text : [])).join(" ") : "";
  // A server of the SDK checks its own result, and then says so in place of sending it.
  if (/Output validation error/.test(text)) return fault(`a result that breaks its output schema: ${text}`);
  return SLIP.test(text) ? fault(`an error of its own code: ${text}`) : { outcome, detail: text, isFault: false };
}
