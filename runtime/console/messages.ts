import type { Entry } from "../core/ports.js";
import type { Visit } from "../definition/console.js";
import type { ServerDefinition } from "../definition/server.js";
import { own, type Schema } from "../schema/schema.js";
import { OWNER_IN_CONSOLE } from "./audit-change.js";
import type { Exchange } from "./exchange.js";
import { knownSentences, languageOf, translator } from "./language.js";
import { CODES, FOR_PEOPLE } from "./plain-words.js";
import { cellLabel, labelOf, recordLabel, roleLabel, switchLabel, valueLabel } from "./records/labels.js";
import { joinSentences, type Reading, readMessage } from "./sentences.js";

export interface Worded {
  readonly message: string;
  /** English that is of use only to someone who looks into the cause. */
  readonly detail?: string;
}

interface Refusal {
  readonly code: string;
  readonly message: string;
}

interface Setting {
  readonly server: ServerDefinition;
  /** Where the fields that a message names may be found. */
  readonly schemas: readonly Schema[];
  readonly t: Visit["t"];
}

/** An error as the visitor should hear it. One in English that has no translation gets its code's general sentence. */
export function wordError(exchange: Exchange, { code, message }: Refusal, schema?: Schema): Worded {
  const { server } = exchange.parts;
  const t = translator(exchange);
  const setting = { server, schemas: schema ? [schema] : server.records.map(({ fields }) => fields), t };
  const parts = code === "invalid_arguments" ? mistakesIn(message) : [message];
  const readings = parts.flatMap((part) => readMessage(part, knownSentences(server)));
  const isChinese = languageOf(exchange) === "zh-CN";
  const said = readings.map((reading) => say(reading, setting));
  // A sentence that comes back as it went in has no translation, unless its author wrote it in Chinese.
  const isLost = readings.map(({ words }, at) => isChinese && said[at] === words && !isHan(words));
  const general = isLost[0] ? [t(own(CODES, code)?.[1] ?? CODES.internal[1])] : [];
  return {
    message: joinSentences([...new Set([...general, ...said.filter((_, at) => !isLost[at])])]),
    detail: isLost.includes(true) ? message : readings.find(({ values }) => values?.detail)?.values?.detail,
  };
}

/** The audit log keeps a reason as the caller got it: a code, a colon and an English message. */
export function wordReason(
  exchange: Exchange,
  { reason, tool }: Pick<Entry, "reason" | "tool">,
): (Worded & { readonly word: string }) | undefined {
  if (!reason) return undefined;
  const [, code = "", text = reason] = /^(\w+): (.*)$/s.exec(reason) ?? [];
  const input = exchange.parts.server.tools.find(({ name }) => name === tool)?.input;
  const worded = wordError(exchange, { code, message: text.replace(/(?<=was locked)$/, ".") }, input);
  // Whoever reads English may want the very words that the caller got.
  const original = languageOf(exchange) === "en" && worded.message !== text ? reason : undefined;
  const word = translator(exchange)(own(CODES, code)?.[0] ?? "Failed");
  return { word, message: worded.message, detail: original ?? worded.detail };
}

/** A caller's name is its own text, but for the words that the runtime puts there. */
export function wordCaller(caller: string, t: Visit["t"]): string {
  if (caller === "unknown") return t("unknown");
  if (caller === OWNER_IN_CONSOLE) return `${t("owner")} (${t("console")})`;
  return caller.replace(/(?<= \()(console|in process|unverified)(?=\))/, (way) => t(way));
}

/** A target is someone's own text, but for the names from the spec that lists and the owner's changes put there. */
export function wordTarget(exchange: Exchange, { tool, target }: Pick<Entry, "tool" | "target">): string {
  const [{ server }, t] = [exchange.parts, translator(exchange)];
  const deed = server.tools.find(({ name }) => name === tool)?.handler.verb ?? tool.replace(/^console\./, "");
  if (/^switch\.(on|off)$/.test(deed)) return switchLabel(server, target, t);
  if (/^client\.(grant|deny)$/.test(deed)) return target.replace(/^\w+:[\w-]+/, (cell) => cellLabel(server, cell, t));
  if (/^account\.(add|set)$/.test(deed)) return target.replace(/(?<=: )[\w-]+$/, (role) => roleLabel(server, role, t));
  if (deed !== "list" && deed !== "search") return target;
  const labelled = target.split(", ").map((name) => {
    const record = server.records.find((each) => each.name === name);
    return record ? recordLabel(record, "many", t) : name;
  });
  return labelled.join(t(", "));
}

/** Mistakes come as `path: rule; path: rule.`, and each is read as a message of its own. */
function mistakesIn(message: string): string[] {
  if (!/^(the whole|\S+): .*\.$/s.test(message)) return [message];
  const mistakes = message.slice(0, -1).split(/; (?=the whole: |[^\s;]+: |and \d+ more$)/);
  return mistakes.map((mistake) => `${mistake.replace(/ \(for form \d+\)$/, "")}.`);
}

function say({ words, values }: Reading, setting: Setting): string {
  if (!values) return setting.t(words);
  const plain = own(FOR_PEOPLE, words) ?? words;
  return plain && setting.t(plain, { ...values, ...labelsOf(values, setting) });
}

/** A placeholder with one of these names holds a name from the spec, and gets its label. */
function labelsOf(values: Readonly<Record<string, string>>, setting: Setting): Record<string, string> {
  const { server, t } = setting;
  const [record, referrer] = [values.record, values.referrer].map((named) =>
    server.records.find(({ name }) => name === named),
  );
  const [label, field] = (values.field && fieldAt(values.field, setting)) || [];
  const choices = values.choices && field?.enum?.map((choice) => valueLabel(field, choice, t));
  return {
    ...(record && { record: recordLabel(record, "within", t) }),
    ...(referrer && { referrer: recordLabel(referrer, "within", t) }),
    ...(values.cell && { cell: cellLabel(server, values.cell, t) }),
    ...(values.switch && { switch: switchLabel(server, values.switch, t) }),
    ...(values.role && { role: roleLabel(server, values.role, t) }),
    ...(values.own && { own: roleLabel(server, values.own, t) }),
    ...(label && { field: label }),
    ...(choices && { choices: choices.join(t(", ")) }),
  };
}

/** `steps[0].text` is "Steps 1 › Text". Where records label one path differently, it stays as it is. */
function fieldAt(path: string, { server, schemas, t }: Setting): [label: string, field?: Schema] | undefined {
  if (path === "the whole") return [t("The input")];
  const [first = "", ...deeper] = path.match(/\[\d+\]|[^.[]+/g) ?? [];
  // An argument that is no record's field, such as `limit`, is known only by its name.
  if (!server.records.some(({ fields }) => own(fields.properties, first))) return undefined;
  const found = schemas.flatMap((schema): [string, Schema][] => {
    let [label, field] = ["", schema];
    for (const step of [first, ...deeper]) {
      const isItem = step.startsWith("[");
      const inner = isItem ? field.items && { ...field.items, labels: field.labels } : own(field.properties, step);
      if (!inner) return [];
      label += isItem ? ` ${Number(step.slice(1, -1)) + 1}` : `${label && " › "}${labelOf(step, inner, t)}`;
      field = inner;
    }
    return [[label, field]];
  });
  return found.every(([label]) => label === found[0]?.[0]) ? found[0] : undefined;
}

function isHan(text: string): boolean {
  return /[。？！]$/.test(text) || (text.match(/\p{sc=Han}/gu)?.length ?? 0) > (text.match(/[a-z]+/gi)?.length ?? 0);
}
