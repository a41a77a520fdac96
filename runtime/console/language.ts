import type { Visit } from "../definition/console.js";
import type { ServerDefinition } from "../definition/server.js";
import { isValues, own, type Values } from "../schema/schema.js";
import { CHINESE } from "./chinese/all-parts.js";
import type { Exchange } from "./exchange.js";
import { FOR_PEOPLE } from "./plain-words.js";
import { joinSentences, readMessage, type Template, templatesOf } from "./sentences.js";

export type Language = "en" | "zh-CN";

/** The visitor's own choice, or else the browser's. */
export function languageOf(exchange: Exchange): Language {
  const wanted = exchange.cookie("language") ?? exchange.request.acceptsLanguages("en", "zh");
  return String(wanted).startsWith("zh") ? "zh-CN" : "en";
}

export function translator(exchange: Exchange): Visit["t"] {
  const { server } = exchange.parts;
  const { en, zh } = server.extension?.console?.translations ?? {};
  const isChinese = languageOf(exchange) === "zh-CN";
  const lookUp = (words: string) => (isChinese ? (own(zh, words) ?? own(CHINESE, words)) : own(en, words));

  // A value is someone's own text and stays as it is, unless it is a label from the spec.
  const filling = (value: unknown): string => {
    if (!isValues(value) || typeof value.en !== "string") return String(value);
    return String((isChinese && value.zh) || (lookUp(value.en) ?? value.en));
  };
  const filled = (words: string, values: Readonly<Values> | undefined): string => {
    const text = lookUp(words) ?? words;
    if (!values) return text;
    const forms = "count" in values ? text.split("|") : [text];
    const form = (Number(values.count) === 1 ? forms[0] : forms.at(-1)) ?? text;
    return form.replace(/\{(\w+)\}/g, (whole, name) => filling(own(values, name) ?? whole));
  };
  return (words, values) => {
    if (Object.keys(values ?? {}).length > 0 || lookUp(words) !== undefined) return filled(words, values);
    const readings = readMessage(words, knownSentences(server));
    return joinSentences(readings.map((each) => filled(own(FOR_PEOPLE, each.words) ?? each.words, each.values)));
  };
}

const known = new WeakMap<ServerDefinition, Template[]>();

/** The templates that a message of this server may have been filled in from. */
export function knownSentences(server: ServerDefinition): Template[] {
  const { en = {}, zh = {} } = server.extension?.console?.translations ?? {};
  const templates = known.get(server) ?? templatesOf([zh, en, FOR_PEOPLE, CHINESE].flatMap(Object.keys));
  known.set(server, templates);
  return templates;
}

/** A name from the spec as a person would write it: `customerPhone` is "Customer phone". */
export function wordsOf(name: string): string {
  const words = name
    .replace(/(\p{Ll}|\d)(\p{Lu})/gu, "$1 $2")
    .replace(/[_-]+/g, " ")
    .toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** The regular English plural. An extension's translations go by it too. */
export function pluralOf(words: string): string {
  if (/[^aeiou]y$/.test(words)) return `${words.slice(0, -1)}ies`;
  return /(ss|us|x|ch|sh)$/.test(words) ? `${words}es` : words.replace(/s?$/, "s");
}
