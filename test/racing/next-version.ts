import { ToolError } from "toolwright/runtime";

export default function nextVersion({ before, after }) {
  if (before && after.version !== before.version) throw new ToolError("conflict", "Someone else has saved it.");
  after.version++;
}
