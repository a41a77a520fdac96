import type { View } from "../definition/console.js";
import type { Exchange, Visitor } from "./exchange.js";
import { translator } from "./language.js";
import { leaveNotice } from "./notice.js";
import type { FormRefusal, Outcome } from "./outcome.js";
import { textsOf } from "./read-form.js";
import { type PageLayout, renderPage } from "./render-page.js";

/** The console's script gets a redirect, a question or a refusal as JSON, and so can stay on its page. */
export async function sendOutcome(
  exchange: Exchange,
  layout: PageLayout,
  outcome: Outcome,
  visitor?: Visitor,
): Promise<void> {
  const { request, response, place, isScripted } = exchange;
  const show = async (view: View, to?: Visitor) =>
    void response.status(view.status ?? 200).send(await renderPage(exchange, layout, view, to));

  switch (outcome.kind) {
    case "page":
      return void response.status(outcome.status).send(outcome.html);
    case "download":
      return void response.attachment(outcome.download).send(outcome.body);
    case "redirect": {
      if (outcome.notice) leaveNotice(exchange, "ok", outcome.notice);
      const redirect = outcome.redirect === undefined ? sendingPage(exchange) : place.base + outcome.redirect;
      return isScripted ? void response.json({ redirect }) : response.redirect(303, redirect);
    }
    case "question":
      return isScripted ? void response.json(outcome) : show(questionView(exchange, outcome.question), visitor);
    case "refusal": {
      const { status, message, detail, field } = outcome;
      if (isScripted) return void response.status(status).json({ refusal: message, detail, field });
      // The navigation needs the store, which may be what failed.
      if (!outcome.isForSender || !request.get("Referer")) {
        return show(errorView(exchange, outcome), status < 500 ? visitor : undefined);
      }
      leaveNotice(exchange, "bad", message, detail);
      return response.redirect(303, sendingPage(exchange));
    }
  }
}

function questionView(exchange: Exchange, question: string): View {
  const { _csrf, _once, ...fields } = exchange.request.is("urlencoded") ? textsOf(exchange.request.body) : textsOf({});
  const title = translator(exchange)("Are you sure?");
  return { view: "console/question", title, data: { question, fields, back: sendingPage(exchange) } };
}

function errorView(exchange: Exchange, { status, message, detail }: FormRefusal): View {
  const t = translator(exchange);
  const title = t(status === 404 ? "Not found" : status === 403 ? "Not allowed" : "That did not work");
  return { view: "console/error", title, status, data: { message, detail } };
}

function sendingPage({ request, place }: Exchange): string {
  const referrer = request.get("Referer") ?? "";
  const isOwn = [place.origin, `${request.protocol}://${request.headers.host}`].some((origin) =>
    referrer.startsWith(`${origin}/`),
  );
  return isOwn ? referrer : `${place.base}/`;
}
