import type { VerbDescriptor } from "./descriptor.js";
import { oneOrSeveral, overRecords } from "./parts/over-records.js";

export const remove: VerbDescriptor<Record<never, never>> = overRecords({
  schema: oneOrSeveral("Deletes a row of"),
  keys: {},
  takesKey: true,
  hints: () => ({ idempotentHint: true }),
});
