import type { Model } from "../model/model.js";
import { emitCatalogue } from "./catalogue.js";
import { emitConformance } from "./conformance.js";
import type { OutputFile } from "./output-file.js";
import { emitPolicy } from "./policy.js";
import { emitPrompts } from "./prompts.js";
import { emitRecords } from "./records.js";
import { emitReference } from "./reference.js";
import { emitResources } from "./resources.js";
import { emitServer } from "./server.js";
import { emitTools } from "./tools.js";
import { emitTypes } from "./types.js";

type Emitter = (model: Model, folder: string) => OutputFile[];

const EMITTERS: readonly Emitter[] = [
  emitTypes,
  emitRecords,
  emitTools,
  emitResources,
  emitPrompts,
  emitCatalogue,
  emitPolicy,
  emitServer,
  emitConformance,
  emitReference,
];

/** Every generated file of one server, unformatted. `folder` is where they will lie, for imports of its own code. */
export function emit(model: Model, folder: string): OutputFile[] {
  return EMITTERS.flatMap((emitter) => emitter(model, folder));
}
