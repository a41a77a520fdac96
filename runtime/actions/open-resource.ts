import type { CallToolResult, ReadResourceResult } from "@modelcontextprotocol/server";
import type { Operation } from "../core/request.js";
import { plainOperation } from "../core/request.js";
import type { ContentBlock } from "../definition/handler.js";
import type { Resource } from "../definition/resource.js";

export type ResourceContents = ReadResourceResult["contents"][number];

export interface OpenResource extends Resource {
  /** Its result is a tool's. For a resource over a tool, this is that tool with all its guards. */
  readonly operation: Operation<CallToolResult>;
}

/** A resource is there only if its tool is. */
export function openResources(
  resources: readonly Resource[],
  tools: ReadonlyMap<string, Operation<CallToolResult>>,
): OpenResource[] {
  return resources.flatMap((resource) => {
    const { name, uri, needs, file } = resource;
    const auditedAs = `resource:${name}`;
    const reading = file
      ? plainOperation<CallToolResult>(auditedAs, [], async () => ({
          content: [{ type: "resource", resource: { uri, ...file } }],
        }))
      : tools.get(resource.tool ?? "");
    return reading ? { ...resource, operation: { ...reading, alsoNeeds: needs, auditedAs } } : [];
  });
}

/** A tool's result as the contents of the resource at `uri`. */
export function contentsOf({ mimeType }: Resource, uri: string, result: CallToolResult): ResourceContents[] {
  const ofText = result.structuredContent ? "application/json" : "text/plain";
  return result.content.map((block: ContentBlock): ResourceContents => {
    if (block.type === "text") return { uri, mimeType: mimeType ?? ofText, text: block.text };
    if (block.type === "resource_link") return { uri, mimeType: "text/uri-list", text: block.uri };
    if (block.type === "resource") return { ...block.resource, uri, mimeType: block.resource.mimeType ?? mimeType };
    return { uri, mimeType: block.mimeType, blob: block.data };
  });
}
