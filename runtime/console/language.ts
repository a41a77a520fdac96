import type { Visit } from "../definition/console.js";
import { isValues, own } from "../schema/schema.js";
import { CHINESE } from "./chinese/all-parts.js";
import type { Exchange } from "./exchange.js";

export type Language = "en" | "zh-CN";

/** The visitor's own choice, or else the browser's. */
export function languageOf(exchange: Exchange): Language {
  const wanted = exchange.cookie("language") ?? exchange.request.acceptsLanguages("en", "zh");
  return String(wanted).startsWith("zh") ? "zh-CN" : "en";
}

export function translator(exchange: Exchange): Visit["t"] {
  const { en, zh } = exchange.parts.server.extension?.console?.translations ?? {};
  const isChinese = languageOf(exchange) === "zh-CN";
  const lookUp = (words: string) => (isChinese ? (own(zh, words) ?? own(CHINESE, words)) : own(en, words));
  const filling = (value: unknown): string => {
    if (!isValues(value) || typeof value.en !== "string") return String(value);
    return String((isChinese && value.zh) || (lookUp(value.en) ?? value.en));
  };
  return (words, values) => {
    const text = lookUp(words) ?? withNumber(words, lookUp) ?? words;
    if (!values) return text;
    const forms = "count" in values ? text.split("|") : [text];
    const form = (values.count === 1 ? forms[0] : forms.at(-1)) ?? text;
    return form.replace(/\{(\w+)\}/g, (whole, name) => filling(own(values, name) ?? whole));
  };
}

/** An error's message comes with its number filled in, and is listed with `{n}` in the place of its last one. */
function withNumber(words: string, lookUp: (words: string) => string | undefined): string | undefined {
  const last = [...words.matchAll(/\d+/g)].at(-1);
  return (
    last &&
    lookUp(`${words.slice(0, last.index)}{n}${words.slice(last.index + last[0].length)}`)?.replace("{n}", last[0])
  );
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
