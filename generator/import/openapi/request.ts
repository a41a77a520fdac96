import { isSafeMethod, usualPlace } from "../../../runtime/policy/requests.js";
import { MOST_KEYS } from "../../language/building-blocks.js";
import { isScalarType } from "../../language/field.js";
import type { FieldSpec, FieldsSpec } from "../../language/field-spec.js";
import { NameBook } from "../names.js";
import { shortest } from "../shortest.js";
import type { InputPlace } from "./inputs.js";
import { importNamed, isPlain, PORTABLE_NAME, writable } from "./inputs.js";
import type { Operation, Parameter } from "./operations.js";
import { FORM_TYPE, jsonTypeIn } from "./operations.js";
import type { Schemas } from "./outputs.js";
import { prose } from "./prose.js";
import type { Form, View } from "./schema-view.js";
import type { Lose } from "./shared-types.js";

const MOST_NESTED_FIELDS = 300;
const PLACEHOLDERS = /\{([^{}]+)\}/g;

/** An operation that no tool can send. The message says why. */
export class Unsendable extends Error {}

export interface ImportedRequest {
  readonly request: string;
  readonly input: FieldsSpec;
  readonly encoding?: "form";
  /** The media type that the document gives its body. */
  readonly bodyType?: string;
}

interface Argument {
  /** As the service knows it. */
  readonly name: string;
  readonly in: "path" | "query" | "header" | "body" | "whole-body";
  readonly isRequired: boolean;
  readonly field: FieldSpec;
}

/** `supplied` has what the service's own settings send, as in `header x-api-key`. */
export function importRequest(
  operation: Operation,
  supplied: ReadonlySet<string>,
  schemas: Schemas,
  lose: Lose,
): ImportedRequest {
  const { method, gaps } = operation;
  if (method === "TRACE") throw new Unsendable("TRACE is never sent");
  if (gaps[0] !== undefined) throw new Unsendable(gaps[0]);
  // Some documents tell the operations of one path apart by a fragment, which is never sent.
  const path = operation.path.replace(/#.*/s, "").replace(/^\/?/, "/");
  if (/[{}]/.test(path.replace(PLACEHOLDERS, ""))) throw new Unsendable("its path has a brace without a partner");
  if (path.split(/[/?]/).some((part) => /^(\.|%2e){1,2}$/i.test(part)))
    throw new Unsendable("its path has . or .. in it");
  const room = { left: MOST_NESTED_FIELDS, cuts: 0 };
  const at = (name: string): InputPlace => ({ schemas, lose, path: name, trail: [], room });

  const taken = new Set([
    ...supplied,
    ...[...new URLSearchParams(path.split("?")[1]).keys()].map((key) => `query ${key}`),
  ]);
  const placeholders = [...new Set([...path.matchAll(PLACEHOLDERS)].map(([, name = ""]) => name))];
  const { bodyType, inBody } = bodyOf(operation, at);
  const all = [
    ...placeholders.map((name) => pathArgument(name, operation, at(name))),
    ...operation.parameters.flatMap((parameter) =>
      isImplied(parameter, operation) ? [] : parameterArguments(parameter, at),
    ),
    ...inBody,
  ].filter((argument) => {
    const key = `${argument.in} ${argument.in === "header" ? argument.name.toLowerCase() : argument.name}`;
    return !taken.has(key) && taken.add(key);
  });
  if (all.length > MOST_KEYS) throw new Unsendable(`it has more than ${MOST_KEYS} arguments`);

  const names = argumentNames(all);
  const input = all.map(({ name, in: place, isRequired, field }, index) => {
    const own = names[index];
    const isUsual = place === "path" || place === usualPlace(method);
    const as = own === name || place === "path" || place === "whole-body" ? undefined : name;
    return [isRequired ? own : `${own}?`, shortest({ ...field, in: isUsual ? undefined : place, as })];
  });
  const template = path
    .split(PLACEHOLDERS)
    .map((part, index) =>
      index % 2 === 1
        ? `{${names[placeholders.indexOf(part)]}}`
        : part.toWellFormed().replace(/[^!-~]|\\/gu, encodeURIComponent),
    );
  const encoding = bodyType === FORM_TYPE ? "form" : undefined;
  return { request: `${method} ${template.join("")}`, input: Object.fromEntries(input), encoding, bodyType };
}

/** A name that is fit stays with its first holder. Any other is respelt, or is led by its place. */
function argumentNames(all: readonly Argument[]): string[] {
  const book = new NameBook(64, (name) => name);
  const kept = all.map(({ name }) => (PORTABLE_NAME.test(name) && !book.has(name) ? book.claim(name) : undefined));
  return all.map(({ name, in: place }, index) => {
    if (kept[index] !== undefined) return kept[index];
    const plain =
      name
        .replace(/[^\w.-]+/g, "_")
        .replace(/^_+|_+$/g, "")
        .slice(0, 50) || "value";
    return book.claim(book.has(plain) ? `${place.replace("whole-body", "request")}_${plain}` : plain);
  });
}

function pathArgument(placeholder: string, { parameters }: Operation, place: InputPlace): Argument {
  const name = placeholder.replace(/^[+*]|[+*]$/g, "");
  const parameter = parameters.find((each) => each.in === "path" && [name, placeholder].includes(each.name));
  const { style = "simple", allowReserved, "x-multi-segment": isMany } = parameter?.written ?? {};
  if (style !== "simple") place.lose(place.path, `is sent plain, and not in the style ${prose(style, 20)}`);
  const field = asText(parameter, place);
  const segments = field.type === "string" && (name !== placeholder || allowReserved === true || isMany === true);
  return { name, in: "path", isRequired: true, field: { ...field, segments: segments || undefined } };
}

/** A path and a header have room for a scalar, or a list of them. */
function asText(parameter: Parameter | undefined, place: InputPlace): FieldSpec {
  const { view } = place.schemas;
  const isScalar = ({ forms: [form, other] }: View): boolean => !other && isScalarType(form?.type);
  const stated = view(parameter?.schema);
  const [form, other] = stated.forms;
  const fits = isScalar(stated) || (form?.type === "array" && !other && isScalar(view(form.keywords.items)));
  if (!fits && form?.type !== "any") place.lose(place.path, "has no one plain type, and is taken as text");
  return parameterField(fits ? stated : view({ type: "string" }), parameter, place);
}

function parameterField(view: View, parameter: Parameter | undefined, place: InputPlace): FieldSpec {
  const isRequired = parameter?.isRequired ?? true;
  const field = importNamed({ ...view, isNullable: false }, isRequired, place, parameter?.description);
  // What must be sent and has one usual value, such as a version, need not be asked of the caller.
  const usual = field.enum?.length === 1 ? field.enum[0] : view.keywords.default;
  const isFit = typeof usual === (field.type === "integer" ? "number" : field.type) && isPlain(usual) && usual !== "";
  return { ...field, default: isRequired && isFit && parameter?.in !== "path" ? usual : undefined };
}

/** OpenAPI says to ignore three headers as parameters, though a document that requires one mostly means it. */
function isImplied({ name, in: place, isRequired }: Parameter, { body }: Operation): boolean {
  if (place !== "header") return place === "path";
  if (/^content-type$/i.test(name)) return !isRequired || body !== undefined;
  return /^accept$/i.test(name) ? !isRequired : /^authorization$/i.test(name);
}

function parameterArguments(parameter: Parameter, at: (name: string) => InputPlace): Argument[] {
  const { name, isRequired, join, written } = parameter;
  const place = at(name);
  // `check` knows which headers no argument may set, and those are left out then.
  if (parameter.in === "header") return [{ name, in: "header", isRequired, field: asText(parameter, place) }];
  if (parameter.in !== "query" && parameter.in !== "formData") {
    place.lose(name, `is left out, since no argument may set a ${prose(parameter.in, 20)}`);
    return [];
  }
  const where = parameter.in === "query" ? "query" : "body";
  const view = place.schemas.view(parameter.schema);
  const [form, other] = view.forms;
  if (form?.type === "object" && !other && written.style !== "deepObject") {
    if (join === undefined && form.properties.size > 0) return spread(form, where, isRequired, at);
    place.lose(name, `is sent as ${name}[key]=value`);
  }
  let field = parameterField(view, parameter, place);
  // An empty value counts as none, unless the document allows it.
  if (isRequired && field.type === "string" && !field.enum && !written.allowEmptyValue)
    field = { ...field, minLength: field.minLength ?? 1 };
  return [{ name, in: where, isRequired, field: { ...field, join: field.type?.endsWith("[]") ? join : undefined } }];
}

function spread(form: Form, where: Argument["in"], isNeeded: boolean, at: (name: string) => InputPlace): Argument[] {
  return writable(form, at("").schemas.view).map(([name, view, isRequired]) => {
    const field = importNamed(view, isNeeded && isRequired, at(name));
    const secret = (field.type === "string" && view.keywords.format === "password") || undefined;
    return { name, in: where, isRequired: isNeeded && isRequired, field: { ...field, secret } };
  });
}

function bodyOf(
  { method, body }: Operation,
  at: (name: string) => InputPlace,
): { bodyType?: string; inBody: Argument[] } {
  if (!body) return { inBody: [] };
  const { content, isRequired, description } = body;
  const place = at("body");
  if (isSafeMethod(method)) {
    if (isRequired || (content.has(FORM_TYPE) && !content.get(FORM_TYPE)))
      throw new Unsendable(`it needs a body, which a ${method} has not`);
    place.lose("body", `is left out, since a ${method} has none`);
    return { inBody: [] };
  }
  const bodyType = jsonTypeIn(content) ?? (content.has(FORM_TYPE) ? FORM_TYPE : undefined);
  if (!bodyType)
    throw new Unsendable(`its body is ${[...content.keys()].join(" or ")}, and only JSON and forms are sent`);
  const view = place.schemas.view(content.get(bodyType));
  if (view.keywords.format === "binary") throw new Unsendable("its body is a file, and only JSON and forms are sent");
  const object = view.forms.find(({ type }) => type === "object");
  if (object && object.properties.size > 0 && object.properties.size < MOST_KEYS / 2) {
    for (const loss of view.losses) place.lose("body", loss);
    if (view.forms.length > 1) place.lose("body", "is always sent as an object");
    if (object.keywords.additionalProperties) place.lose("body", "no longer takes names beside its own");
    // A body is always sent, so what it requires is required, even where it could be left out as a whole.
    const inBody = spread(object, "body", true, at);
    if (inBody.length > 0) return { bodyType, inBody };
  }
  // The fields of a form in OpenAPI 2.0 are among the parameters.
  if (bodyType === FORM_TYPE && content.get(bodyType) === undefined) return { bodyType, inBody: [] };
  const whole =
    bodyType === FORM_TYPE && !(object && view.forms.length === 1) ? place.schemas.view({ type: "object" }) : view;
  const field = importNamed({ ...whole, isNullable: false }, isRequired, place, description);
  return { bodyType, inBody: [{ name: "body", in: "whole-body", isRequired, field }] };
}
