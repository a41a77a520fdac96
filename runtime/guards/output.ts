import { ToolError } from "../base/tool-error.js";
import { fieldsOf, isValues, own, type Schema, type Values } from "../schema/schema.js";
import { findMistakes } from "../schema/validator.js";
import { eachValue, variantOf } from "../schema/walk.js";
import { firstCodePoints } from "../text/code-points.js";
import { MASK } from "../text/mask.js";
import { declaredPart, standsAsNull } from "./drop-undeclared.js";
import { isHidden } from "./mask.js";
import { type Scrub, scrubValue } from "./scrubber.js";

const LARGEST_RESULT_MIB = 16;
const LARGEST_RESULT = LARGEST_RESULT_MIB * 2 ** 20;

/** One pass over one result. */
interface Pass {
  readonly role: string | undefined;
  readonly scrub: Scrub | undefined;
  /** Never less than the bytes that are left, so that a huge result is refused before it is copied. */
  room: number;
  /** Whether a text was clipped that no object has owned up to yet. */
  isCut: boolean;
}

type Shape = (value: unknown, pass: Pass) => unknown;

export type Output = (returned: unknown, role: string | undefined) => { readonly value: Values; readonly json: string };

/**
 * A tool's one output function. In a single pass it drops what is not declared, masks, scrubs and clips, in that
 * order, since clipping first could leave half of a secret. It then holds the result to the schema and writes it out.
 */
export function outputOf(schema: Schema, scrub?: Scrub): Output {
  const shape = shapeFor(schema, schema);
  return (returned, role) => {
    if (!isValues(returned)) throw new Error("The result of a tool with `output` must be an object.");
    const value = shape(returned, { role, scrub, room: LARGEST_RESULT, isCut: false }) as Values;
    const mistakes = findMistakes(schema, value, "out");
    if (mistakes.length > 0) throw new Error(`The result does not fit the tool's output: ${mistakes.join("; ")}.`);
    return { value, json: written(value) };
  };
}

/** What no schema describes, as it will be sent. It throws for what JSON cannot hold, and so before the commit. */
export function plainResult(returned: unknown, scrub?: Scrub): unknown {
  spend({ room: LARGEST_RESULT }, returned);
  return JSON.parse(written(scrub ? scrubValue(returned, scrub) : (returned ?? null)));
}

/** `field` has the annotations, which for a list's items are the list's. */
function shapeFor(schema: Schema, field: Schema): Shape {
  const single = singleShape(schema, field);
  if (schema.items) {
    const item = shapeFor(schema.items, field);
    return (value, pass) => (Array.isArray(value) ? value.map((each) => item(each, pass)) : single(value, pass));
  }
  const forms = new Map([schema, ...(schema.anyOf ?? [])].map((form) => [form, form.properties && objectShape(form)]));
  return (value, pass) => ((isValues(value) && forms.get(variantOf(schema, value))) || single)(value, pass);
}

function objectShape(schema: Schema): Shape {
  const fields = fieldsOf(schema).map(([name, field]) => ({ name, field, shape: shapeFor(field, field) }));
  const tellsOfCuts = own(schema.properties, "truncated") !== undefined;
  return (holder, pass) => {
    const result: Values = {};
    const wasCut = pass.isCut;
    pass.isCut = false;
    for (const { name, field, shape } of fields) {
      const value = own(holder as Values, name);
      if (value === undefined || value === null) {
        if (standsAsNull(field, value)) result[name] = null;
      } else if (field.secret && isHidden(field, holder as Values, pass.role))
        result[name] = eachValue(value, () => MASK);
      else result[name] = shape(value, pass);
    }
    if (tellsOfCuts && pass.isCut) result.truncated = true;
    pass.isCut = wasCut || (pass.isCut && !tellsOfCuts);
    spend(pass, "{}");
    return result;
  };
}

/** For a scalar, and for a map or a union, inside which nothing has annotations. */
function singleShape(schema: Schema, { clip, secret }: Schema): Shape {
  return (sent, pass) => {
    let value = sent;
    if (typeof value === "object") {
      value = declaredPart(schema, value);
      if (pass.scrub) value = scrubValue(spend({ ...pass }, value), pass.scrub);
    } else if (typeof value === "string" && pass.scrub) value = pass.scrub(value);
    if (typeof value !== "string" || clip === undefined || (secret && value === MASK)) return spend(pass, value);
    const kept = firstCodePoints(value, clip);
    pass.isCut ||= kept.length < value.length;
    return spend(pass, kept);
  };
}

function spend(pass: Pick<Pass, "room">, value: unknown): unknown {
  if (value === undefined) return value;
  pass.room -= typeof value === "string" ? value.length : ArrayBuffer.isView(value) ? value.byteLength : 1;
  if (pass.room < 0) throw tooLarge();
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
  for (const part of Array.isArray(value) ? value : Object.values(value)) spend(pass, part);
  return value;
}

function written(result: unknown): string {
  const json = JSON.stringify(result);
  if (json.length * 3 > LARGEST_RESULT && Buffer.byteLength(json) > LARGEST_RESULT) throw tooLarge();
  return json;
}

const tooLarge = (): ToolError =>
  new ToolError("internal", `The result is over the limit of ${LARGEST_RESULT_MIB} MiB. Ask for less at once.`);
