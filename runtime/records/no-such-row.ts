import { ToolError } from "../base/tool-error.js";
import type { RecordDefinition } from "../definition/record.js";
import { keysOf } from "../policy/keys.js";

/** Its message is for a model. The console knows the class, and has words of its own for a person. */
export class NoSuchRow extends ToolError {
  constructor(
    record: RecordDefinition,
    message = `There is no ${record.name} with that ${keysOf(record).join(" and ")}. List or search to find one.`,
  ) {
    super("not_found", message);
  }
}
