import type { Static, TObject, TUnsafe } from "typebox/type";
import * as Type from "typebox/type";
import { CELL, either, fieldsSpec, keys, MODULE, oneOf, PROSE, setOf, type TextForm, text } from "./building-blocks.js";

const URI: TextForm = {
  pattern: "^[A-Za-z][A-Za-z0-9+.-]*:([A-Za-z0-9._~:/?#@!$&'()*+,;=%\\[\\]-]|\\{[A-Za-z][\\w-]*\\})+$",
  patternErrorMessage: "a URI such as notes://pages/{id}, in which {name} stands for an argument",
};

const MIME_TYPE: TextForm = {
  pattern: "^[\\w.+-]+/[\\w.+-]+(; ?[\\w-]+=[\\w.-]+)*$",
  patternErrorMessage: "a media type such as text/markdown",
};

const FILE: TextForm = { pattern: "^[^\\u0000-\\u001f]+$", patternErrorMessage: "a path such as ./guide.md" };

const TITLE = text("What a client shows to people in place of the name.", PROSE);
const FILE_TYPE = text("The media type. By default it follows from the file's name, or from the tool.", MIME_TYPE);
const needs = (description: string) => setOf(description, text("Such as read:ticket.", CELL));

const RESOURCE = {
  uri: text("Where clients find it. Each {name} is an argument of its tool.", URI),
  description: text("Tells the model and its user what the resource holds.", PROSE),
  title: TITLE,
  tool: text("The read-only tool whose result it is."),
  file: text("The file that it is, relative to this one. It is copied into the generated code.", FILE),
  mimeType: FILE_TYPE,
  needs: needs("The cells that a caller must hold, besides those of its tool."),
};

export type ResourceSpec = Readonly<Partial<Static<TObject<typeof RESOURCE>>>>;
export const ResourceSpec: TUnsafe<ResourceSpec> = keys("A resource: a URI, and a tool or a file.", RESOURCE, [
  "uri",
  "description",
]);

const MESSAGE = {
  role: oneOf("Who says it. Default: user.", ["user", "assistant"]),
  text: text("Its words. Each {name} is an argument of the prompt."),
  resource: text("The URI of one of the spec's resources, which is read as the caller.", URI),
  file: text("A file of text, an image or a sound, relative to this one.", FILE),
  mimeType: FILE_TYPE,
};

export type MessageSpec = Readonly<Partial<Static<TObject<typeof MESSAGE>>>>;

const PROMPT = {
  description: text("Tells the user what the prompt is for.", PROSE),
  title: TITLE,
  needs: needs("The cells that a caller must hold, besides those of its resources."),
  input: either("The prompt's arguments: fields, or a name from types.", text(""), fieldsSpec("", 0)),
  messages: Type.Array(keys("A message: text, a resource or a file.", MESSAGE), {
    description: "What the prompt says.",
    minItems: 1,
    maxItems: 100,
  }),
  handler: text("The file that makes the messages. It is written once, as a typed stub.", MODULE),
};

export type PromptSpec = Readonly<Partial<Static<TObject<typeof PROMPT>>>>;
export const PromptSpec: TUnsafe<PromptSpec> = keys("A prompt: messages, or a handler that makes them.", PROMPT, [
  "description",
]);
