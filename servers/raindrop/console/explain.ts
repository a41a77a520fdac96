import { ToolError, type Visit } from "toolwright/runtime";
import { FeedError } from "../feed/feed-error.js";
import { ERRORS_ZH } from "./errors-zh.js";

const WITH_VALUE = Object.keys(ERRORS_ZH)
  .filter((words) => words.includes("{value}"))
  .map((words) => ({ words, around: words.split("{value}") as [string, string] }));

/** An error is kept in English, for every subscriber alike, and is put into the visitor's language by sentences. */
export function explain({ t }: Pick<Visit, "t">, message: string): string {
  const sentences = message.split(/(?<=\.) (?=[A-Z])/).map((sentence) => {
    const match = WITH_VALUE.find(({ around: [start, end] }) => sentence.startsWith(start) && sentence.endsWith(end));
    if (!match) return Object.hasOwn(ERRORS_ZH, sentence) ? t(sentence) : sentence;
    return t(match.words, { value: sentence.slice(match.around[0].length, -match.around[1].length) });
  });
  return sentences.join(" ").replaceAll("。 ", "。");
}

/** What a form's page says of a feed or a file that was refused. Any other error stays as it is. */
export function refusal(visit: Visit, error: unknown): unknown {
  return error instanceof FeedError ? new ToolError("invalid_arguments", explain(visit, error.message)) : error;
}
