import { basename } from "node:path";
import type { ContentBlock } from "../../runtime/definition/handler.js";
import type { Cell } from "../../runtime/definition/policy.js";
import type { PromptMessage } from "../../runtime/definition/prompt.js";
import type { FileContent, Resource } from "../../runtime/definition/resource.js";
import type { Draft } from "../language/draft.js";
import { milliseconds } from "../language/duration.js";
import type { FieldSet } from "../language/field.js";
import type { MessageSpec, PromptSpec, ResourceSpec } from "../language/resource-spec.js";
import { fileContent } from "../load/file-content.js";
import type { Path } from "../load/tree.js";
import { defined } from "./defined.js";
import { objectSchema } from "./field-schema.js";
import type { Model, PromptModel } from "./model.js";
import type { FileAt } from "./tool-model.js";

/** The resources and prompts of a checked spec, with their files read. It is empty for a spec that has none. */
export function resourcesAndPrompts(
  { spec, prompts }: Draft,
  fileAt: FileAt,
): Pick<Model, "resources" | "prompts" | "embeddedFiles"> {
  const files = new Set<string>();
  const contentAt = (path: Path, mimeType?: string): FileContent => {
    files.add(fileAt(path));
    return fileContent(fileAt(path), mimeType);
  };

  const resources = Object.entries(spec.resources ?? {}).map(([name, written]): Resource => {
    const { uri = "", title, description = "", tool, mimeType } = written;
    const file = written.file === undefined ? undefined : contentAt(["resources", name, "file"], mimeType);
    const isJson = tool !== undefined && (!spec.tools?.[tool]?.handler || spec.tools[tool].output !== undefined);
    const type = file?.mimeType ?? mimeType ?? (isJson ? "application/json" : undefined);
    return defined({ name, uri, title, description, mimeType: type, needs: cellsIn(written), tool, file });
  });

  const messageModel = ({ role, text, resource, mimeType }: MessageSpec, path: Path): PromptMessage => {
    if (text !== undefined) return defined({ role, text });
    if (resource !== undefined) return defined({ role, resource });
    const at = [...path, "file"];
    return defined({ role, content: blockOf(contentAt(at, mimeType), fileAt(at)) });
  };
  const timeout = spec.server?.timeout;
  const promptModels = prompts.map(
    ({ name, path, input, spec: written }): PromptModel =>
      defined({
        name,
        title: written.title,
        description: written.description ?? "",
        needs: cellsIn(written),
        input: objectSchema(input as FieldSet, "incoming"),
        timeoutMs: timeout === undefined ? undefined : milliseconds(timeout),
        messages: written.messages?.map((message, index) => messageModel(message, [...path, "messages", index])),
        handler: written.handler && fileAt([...path, "handler"]),
      }),
  );

  const unlessEmpty = <T>(all: T[]): T[] | undefined => (all.length > 0 ? all : undefined);
  return defined({
    resources: unlessEmpty(resources),
    prompts: unlessEmpty(promptModels),
    embeddedFiles: unlessEmpty([...files]),
  });
}

const cellsIn = ({ needs = [] }: ResourceSpec | PromptSpec): Cell[] => [...needs] as Cell[];

function blockOf(content: FileContent, file: string): ContentBlock {
  if ("text" in content) return { type: "text", text: content.text };
  const [type] = content.mimeType.split("/");
  if (type === "image" || type === "audio") return { type, mimeType: content.mimeType, data: content.blob };
  return { type: "resource", resource: { uri: `file:///${encodeURIComponent(basename(file))}`, ...content } };
}
