import { MASK } from "../../runtime/policy/terms.js";
import type { Schema } from "../../runtime/schema/schema.js";
import { KEYWORDS, keywordsIn, ledBy } from "../keywords/all-keywords.js";
import type { Keyword } from "../keywords/keyword.js";
import { defined } from "./defined.js";
import { description } from "./description.js";
import { formOf, standIn } from "./published-union.js";
import { innermost, isNeeded, mapValues, withoutSecretValues } from "./schema-tree.js";

const IN_SENTENCES = ledBy("enum", "minLength", "maxLength", "format");

/** A secret that is not text is published as text, since one type must hold its mask too. The server reads it back. */
const AS_TEXT: Readonly<Record<string, { readonly pattern: string; readonly noun: string }>> = {
  integer: { pattern: "^(-?\\d+|\\*{4})$", noun: "An integer" },
  number: { pattern: "^(-?\\d+(\\.\\d+)?|\\*{4})$", noun: "A number" },
  boolean: { pattern: "^(true|false|\\*{4})$", noun: "true or false" },
};

interface Published {
  readonly keywords: Schema;
  /** Sentences for the rules that the keywords leave out. */
  readonly rules: readonly (string | false | undefined)[];
}

/** The form of an input schema that every client accepts. With `takesMasks`, a secret may be sent back as its mask. */
export function publishInput(schema: Schema, takesMasks: boolean): object {
  const { keywords, rules } = published(schema, takesMasks, takesMasks && schema.secret !== undefined);
  const notes = stated(schema);
  const sentences = [schema.description, [...rules, ...notes.rules].filter(Boolean).join(" ")].filter(Boolean);
  // A default or an example is shown only under the type that it has.
  const shown = innermost(keywords)[0].type === innermost(schema)[0].type;
  const open = withoutSecretValues(schema);
  if (!shown && open.default !== undefined) sentences.push(`Default: ${JSON.stringify(open.default)}.`);
  return defined({
    ...keywords,
    ...notes.keywords,
    default: shown ? open.default : undefined,
    examples: shown ? open.examples : undefined,
    description: description(sentences),
  });
}

function published(schema: Schema, takesMasks: boolean, mayBeMask: boolean): Published {
  const { type, items, anyOf, properties, additionalProperties } = schema;
  if (items) {
    const { keywords, rules } = published(items, takesMasks, mayBeMask);
    const [each, list] = [rules.filter(Boolean).join(" "), stated(schema, "list")];
    return {
      keywords: { type, items: keywords, ...list.keywords },
      rules: [...list.rules, each && `Each item: ${each}`],
    };
  }
  if (anyOf) {
    const { keywords, rules } = published(standIn(anyOf), takesMasks, false);
    return { keywords, rules: [`Takes ${formOf(schema)}.`, ...rules] };
  }
  // No one type holds every value but text that spells it, which the server reads back.
  if (type === undefined) return { keywords: { type: "string" }, rules: ["Any JSON value, written as JSON text."] };
  if (properties) return object(schema, takesMasks);
  if (type === "object") return map(additionalProperties ?? {}, takesMasks);
  if (!mayBeMask) return stated(schema, "value");
  const { keywords, rules } = maskable(schema);
  return { keywords, rules: [...rules, `${MASK} keeps the stored value.`] };
}

function map(values: Schema, takesMasks: boolean): Published {
  const additionalProperties = (values.type ?? values.anyOf) ? publishInput(values, takesMasks) : true;
  return { keywords: { type: "object", additionalProperties } as Schema, rules: [] };
}

function object(schema: Schema, takesMasks: boolean): Published {
  const needed = schema.required?.filter((name) => isNeeded(schema, name)) ?? [];
  const keywords = defined({
    type: "object",
    properties: mapValues(schema.properties ?? {}, (field) => publishInput(field, takesMasks)),
    required: needed.length > 0 ? needed : undefined,
    additionalProperties: false,
  });
  return { keywords: keywords as object, rules: [] };
}

/** The keywords of one level: as they are where every client takes them, and else as sentences. */
function stated(schema: Schema, level?: Keyword["on"]): Published {
  const own = keywordsIn(restated(schema)).filter(([{ on }]) => on === level);
  const kept = own.flatMap(([{ name, isPortable }, value]) => (isPortable?.(value, schema) ? [[name, value]] : []));
  const keywords = { ...(level === "value" && { type: schema.type }), ...Object.fromEntries(kept) };
  return { keywords, rules: told(schema, level, keywords) };
}

/** A sentence for each keyword of the level that `said` lacks. */
function told(schema: Schema, level: Keyword["on"], said: Schema): Published["rules"] {
  const all = keywordsIn(restated(schema), IN_SENTENCES);
  return all.map(([each, value]) => each.on === level && !(each.name in said) && each.told?.(value));
}

function restated(schema: Schema): Schema {
  const changed = KEYWORDS.flatMap((each) => (each.restated ? [[each.name, each.restated(schema)]] : []));
  return { ...schema, ...Object.fromEntries(changed) };
}

/** Keeps only the keywords that the mask itself satisfies. */
function maskable(schema: Schema): Published {
  const text = AS_TEXT[schema.type ?? "string"];
  if (text) {
    const rules = [`${text.noun}, written as text.`, ...told(schema, "value", {})];
    return { keywords: { type: "string", pattern: text.pattern }, rules };
  }
  const loosened = keywordsIn(schema).map(([{ name, withMask }, value]) => [name, withMask?.(value)]);
  const passed = defined<Schema>({ ...Object.fromEntries(loosened), type: schema.type });
  const { keywords, rules } = stated(passed, "value");
  return { keywords, rules: [...rules, ...told(schema, "value", passed)] };
}
