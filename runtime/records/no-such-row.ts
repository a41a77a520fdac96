import { ToolError } from "../base/tool-error.js";
import type { RecordDefinition } from "../definition/record.js";

/** Its message is for a model. The console knows the class, and has words of its own for a person. */
export class NoSuchRow extends ToolError {
  constructor(
    { name, key }: RecordDefinition,
    message = `There is no ${name} with that ${key}. List or search to find one.`,
  ) {
    super("not_found", message);
  }
}
