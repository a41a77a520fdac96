import { FieldError, ToolError } from "../base/tool-error.js";
import type { Answer, Download, Question, Redirect } from "../definition/console.js";
import type { Exchange, Visitor } from "./exchange.js";
import { failureOf } from "./failure.js";
import { type Worded, wordError } from "./messages.js";
import { type PageLayout, renderPage } from "./render-page.js";

export interface FormRefusal extends Worded {
  readonly kind: "refusal";
  readonly status: number;
  readonly field?: string;
  /** Whether it belongs on the page that sent the form, and not on an error page. */
  readonly isForSender?: boolean;
}

/** What a request came to, as plain data in the visitor's language, which can be kept and sent again. */
export type Outcome =
  | { readonly kind: "page"; readonly status: number; readonly html: string }
  | ({ readonly kind: "redirect" } & Redirect)
  | ({ readonly kind: "download" } & Download)
  | ({ readonly kind: "question" } & Question)
  | FormRefusal;

export async function outcomeOf(
  exchange: Exchange,
  layout: PageLayout,
  answer: Answer,
  visitor?: Visitor,
): Promise<Outcome> {
  if ("view" in answer) {
    return { kind: "page", status: answer.status ?? 200, html: await renderPage(exchange, layout, answer, visitor) };
  }
  if ("download" in answer) return { kind: "download", download: answer.download, body: answer.body };
  if ("question" in answer) return { kind: "question", question: answer.question };
  return { kind: "redirect", redirect: answer.redirect, notice: answer.notice };
}

export function refusalOf(exchange: Exchange, error: unknown): FormRefusal {
  const failure = failureOf(exchange, error);
  const field = error instanceof FieldError ? error.field : undefined;
  return { kind: "refusal", status: failure.status, ...wordError(exchange, failure), field };
}

/** For what a page's own `post` has thrown. */
export function refusalOfPost(exchange: Exchange, error: unknown): FormRefusal {
  return { ...refusalOf(exchange, error), isForSender: error instanceof ToolError };
}
