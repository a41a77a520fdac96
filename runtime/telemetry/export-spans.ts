import { ToolError } from "../base/tool-error.js";
import { isTracing } from "./spans.js";

/** Registers a provider that exports by OTLP, if the standard variables ask for one. It gives the function that ends it. */
export async function exportSpans(service: {
  readonly name: string;
  readonly version: string;
}): Promise<(() => Promise<void>) | undefined> {
  const { env } = process;
  const exporter =
    env.OTEL_TRACES_EXPORTER ||
    (env.OTEL_EXPORTER_OTLP_ENDPOINT || env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT ? "otlp" : "none");
  // One that was registered before the server began is someone's own choice.
  if (!exporter.includes("otlp") || env.OTEL_SDK_DISABLED?.toLowerCase() === "true" || isTracing()) return undefined;
  const protocol = env.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL || env.OTEL_EXPORTER_OTLP_PROTOCOL || "http/protobuf";
  if (protocol !== "http/protobuf" && protocol !== "http/json")
    throw new ToolError("invalid_arguments", "OTEL_EXPORTER_OTLP_PROTOCOL must be http/protobuf or http/json.");

  return (await import("./otlp.js")).registerExporter(service, protocol);
}
