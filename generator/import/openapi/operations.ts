import type { ForeignSchema } from "../plain-schema.js";
import { isObject, listIn, spelt } from "../plain-schema.js";
import type { OpenApi } from "./read-document.js";
import { followed } from "./read-document.js";

const METHODS = ["get", "head", "options", "post", "put", "patch", "delete", "trace"];
const SEPARATORS: Readonly<Record<string, string>> = {
  ...{ csv: ",", ssv: " ", tsv: "\t", pipes: "|" },
  ...{ form: ",", spaceDelimited: " ", pipeDelimited: "|" },
};

export const JSON_TYPE: RegExp = /^(\w+\/([\w.-]+\+|x-)?json|application\/\*(\+json)?|\*\/\*)$/;
export const FORM_TYPE = "application/x-www-form-urlencoded";

/** Schemas by media type, in lower case and without parameters. */
export type Content = ReadonlyMap<string, unknown>;

export interface Parameter {
  readonly name: string;
  readonly in: string;
  readonly isRequired: boolean;
  readonly schema: unknown;
  readonly description: unknown;
  /** What a list is joined with. Without it, a list repeats its key. */
  readonly join?: string;
  /** As written, for the keys that only some documents have. */
  readonly written: ForeignSchema;
}

/** One method of one path, alike for every version of OpenAPI. */
export interface Operation {
  readonly method: string;
  readonly path: string;
  readonly id: string | undefined;
  readonly tags: readonly string[];
  readonly written: ForeignSchema;
  readonly hasOwnServer: boolean;
  readonly parameters: readonly Parameter[];
  readonly body?: { readonly isRequired: boolean; readonly content: Content; readonly description?: unknown };
  /** Those of success. */
  readonly replies: readonly Content[];
  /** Why parts of its request could not be read. */
  readonly gaps: readonly string[];
}

export const entriesOf = (value: unknown): [string, unknown][] => (isObject(value) ? Object.entries(value) : []);

/** YAML reads a name such as 2024 as a number. */
export const textIn = (value: unknown): string | undefined =>
  typeof value === "number" || (typeof value === "string" && value.trim() !== "") ? String(value) : undefined;

export function operationsOf(api: OpenApi, lose: (what: string) => void): Operation[] {
  return entriesOf(api.root.paths).flatMap(([path, written]) => {
    if (path.startsWith("x-")) return [];
    const found = followed(api, written);
    if (typeof found === "string") lose(`the path ${path} is left out: ${found}`);
    const item = { ...(isObject(found) && found), ...(isObject(written) && written) };
    return entriesOf(item).flatMap(([method, operation]) =>
      METHODS.includes(method.toLowerCase()) && isObject(operation) ? read(api, method, path, item, operation) : [],
    );
  });
}

function read(api: OpenApi, method: string, path: string, item: ForeignSchema, written: ForeignSchema): Operation {
  const gaps: string[] = [];
  const reach = (part: unknown): ForeignSchema[] => {
    const found = followed(api, part);
    if (typeof found === "string") gaps.push(found);
    return typeof found === "string" ? [] : [found];
  };
  const isOld = api.root.swagger !== undefined;
  const stated = [...listIn(item.parameters), ...listIn(written.parameters)].flatMap(reach);
  // An operation's own parameter replaces its path's.
  const all = [...new Map(stated.map((each) => [`${each.in} ${each.name}`, parameterOf(each, isOld)])).values()];
  const oldContent = (key: string, schema: unknown, usual: string): Content => {
    const types = listIn(written[key] ?? api.root[key]).map(mediaType);
    return new Map((types.length > 0 ? types : [usual]).map((type) => [type, schema]));
  };

  let body: Operation["body"];
  const [whole, fields] = [all.find((each) => each.in === "body"), all.filter((each) => each.in === "formData")];
  if (whole) body = { ...whole, content: oldContent("consumes", whole.written.schema, "application/json") };
  else if (fields.length > 0) {
    const hasFile = fields.some((field) => field.written.type === "file");
    const types = [...oldContent("consumes", undefined, FORM_TYPE).keys()];
    const isMultipart = hasFile || (types.includes("multipart/form-data") && !types.includes(FORM_TYPE));
    body = { isRequired: false, content: new Map([[isMultipart ? "multipart/form-data" : FORM_TYPE, undefined]]) };
  } else if (written.requestBody !== undefined) {
    const [{ required, content, description } = {}] = reach(written.requestBody);
    if (entriesOf(content).length > 0)
      body = { isRequired: required === true, content: contentOf(content), description };
  }

  const responses = entriesOf(written.responses);
  const good = responses.filter(([status]) => status.startsWith("2"));
  const replies = good.map(([, each]) => {
    const reply = followed(api, each);
    if (typeof reply === "string") return new Map();
    if (!isOld) return contentOf(reply.content);
    return reply.schema ? oldContent("produces", reply.schema, "application/json") : new Map();
  });
  return {
    ...{ method: method.toUpperCase(), path, written, body, replies, gaps },
    id: textIn(written.operationId),
    tags: [written.tags].flat().flatMap((tag) => textIn(tag) ?? []),
    hasOwnServer: listIn(written.servers ?? item.servers).some(
      (server) => !listIn(api.root.servers).some((usual) => Object(usual).url === Object(server).url),
    ),
    parameters: all.filter((each) => each.in !== "body" && each.name !== ""),
  };
}

function parameterOf(written: ForeignSchema, isOld: boolean): Parameter {
  const { name, in: place, required, description, style = "form", explode = style === "form", ...rest } = written;
  const spelling = isOld ? (rest.collectionFormat ?? "csv") : explode ? undefined : style;
  return {
    name: textIn(name) ?? "",
    in: spelt(place),
    isRequired: required === true || place === "path",
    // A parameter with `content` is that media type's text, which the caller writes.
    schema: rest.content ? { type: "string" } : (rest.schema ?? rest),
    description,
    join: Object.hasOwn(SEPARATORS, spelt(spelling)) ? SEPARATORS[spelt(spelling)] : undefined,
    written,
  };
}

const mediaType = (written: unknown): string => spelt(written).replace(/;.*/s, "").trim().toLowerCase();

function contentOf(content: unknown): Content {
  return new Map(entriesOf(content).map(([type, media]) => [mediaType(type), Object(media).schema]));
}

/** The JSON type that a request or reply would best have, if it can have one. */
export function jsonTypeIn(content: Content): string | undefined {
  return content.has("application/json")
    ? "application/json"
    : [...content.keys()].find((type) => JSON_TYPE.test(type));
}
