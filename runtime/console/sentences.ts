import { own } from "../schema/schema.js";

/** One sentence of a template: its fixed texts, with the name of a placeholder between each two. */
type Pattern = readonly string[];

export interface Template {
  readonly words: string;
  readonly patterns: readonly Pattern[];
}

/** Some sentences of a message: a template's words with what filled them, or without `values` a sentence as it came. */
export interface Reading {
  readonly words: string;
  readonly values?: Readonly<Record<string, string>>;
}

/** What a placeholder of these names may hold. Any other takes any text. */
const FORMS: Readonly<Record<string, RegExp>> = { n: /^-?\d[\d,.]*$/, field: /^[^:]+$/ };

const sentencesOf = (text: string): string[] => text.split(/(?<=[.?!]) (?=[A-Z`])/);

/** Of these texts, those that a finished message can be matched to, the most particular first. */
export function templatesOf(texts: Iterable<string>): Template[] {
  const fixedLength = (words: string): number => words.replace(/\{\w+\}/g, "").length;
  return [...new Set(texts)]
    .filter((words) => /[.?!]$|\{(n|command)\}/.test(words))
    .map((words) => ({ words, patterns: sentencesOf(words).map((sentence) => sentence.split(/\{(\w+)\}/)) }))
    .sort((a, b) => b.patterns.length - a.patterns.length || fixedLength(b.words) - fixedLength(a.words));
}

/**
 * Messages are thrown and stored in English, with their names and numbers filled in. This finds the templates again.
 * A placeholder stays within its sentence and nothing is tried twice, so the time is linear in the message.
 */
export function readMessage(message: string, templates: readonly Template[]): Reading[] {
  const sentences = sentencesOf(message);
  const readings: Reading[] = [];
  for (let at = 0; at < sentences.length; ) {
    const [reading, length] = readAt(sentences, at, templates);
    readings.push(reading);
    at += length;
  }
  return readings;
}

function readAt(sentences: readonly string[], at: number, templates: readonly Template[]): [Reading, length: number] {
  for (const { words, patterns } of templates) {
    const values: Record<string, string> = {};
    if (patterns.every((pattern, index) => fills(pattern, sentences[at + index] ?? "", values)))
      return [{ words, values }, patterns.length];
  }
  return [{ words: sentences[at] ?? "" }, 1];
}

function fills(pattern: Pattern, sentence: string, values: Record<string, string>): boolean {
  const [start = ""] = pattern;
  if (!sentence.startsWith(start)) return false;
  let from = start.length;
  for (let index = 1; index < pattern.length; index += 2) {
    const [name = "", next = ""] = pattern.slice(index);
    const isLast = index + 2 === pattern.length;
    const end = isLast ? sentence.length - next.length : sentence.indexOf(next, from);
    const value = sentence.slice(from, end);
    if (end < from || !sentence.startsWith(next, end) || own(FORMS, name)?.test(value) === false) return false;
    values[name] = value;
    from = end + next.length;
  }
  return from === sentence.length;
}

/** Chinese has no space after a full stop. */
export function joinSentences(sentences: readonly string[]): string {
  return sentences.reduce((text, next) => text + (text && next && !/[。？！]$/.test(text) ? " " : "") + next, "");
}
