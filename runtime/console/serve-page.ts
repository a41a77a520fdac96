import { ToolError } from "../base/tool-error.js";
import { OWNER_ACCOUNT } from "../definition/identify.js";
import { assertFits } from "../store/fit.js";
import { type Exchange, isCsrfToken, type Visitor } from "./exchange.js";
import { translator } from "./language.js";
import type { SentForm } from "./once/submission.js";
import type { Submissions } from "./once/submissions.js";
import { type Outcome, outcomeOf, refusalOf, refusalOfPost } from "./outcome.js";
import { isOpenTo, type OwnPage, type OwnVisit } from "./page.js";
import { readForm, readUpload, textsOf } from "./read-form.js";
import { VisitorRecords } from "./records/visitor-records.js";
import type { PageLayout } from "./render-page.js";
import { sendOutcome } from "./send-outcome.js";

/** What all of one console's requests share. */
export interface Serving {
  readonly layout: PageLayout;
  readonly submissions: Submissions;
}

/** The one way to every page but sign-in: the session, the audience, and for a POST the CSRF token and the repeat. */
export async function servePage(
  exchange: Exchange,
  serving: Serving,
  page: OwnPage,
  method: "get" | "post",
): Promise<void> {
  const visitor = await exchange.visitor();
  if (!visitor) return serveStranger(exchange, serving, method);
  const outcome = await visitPage(exchange, serving, page, method, visitor).catch((error) =>
    refusalOf(exchange, error),
  );
  await sendOutcome(exchange, serving.layout, outcome, visitor);
}

async function visitPage(
  exchange: Exchange,
  { layout, submissions }: Serving,
  page: OwnPage,
  method: "get" | "post",
  visitor: Visitor,
): Promise<Outcome> {
  const { parts, request } = exchange;
  if (!isOpenTo(page, visitor.account)) {
    const reason = visitor.account ? "Only the owner may do this." : "Sign in to an account for this.";
    throw new ToolError("forbidden", reason);
  }
  await assertFits(parts);
  const act = async (sent: SentForm) => {
    if (!visitor.account && exchange.isActivity) parts.vault.touch();
    const answer = await page[method]?.(visitOf(exchange, visitor, sent), exchange);
    return outcomeOf(exchange, layout, answer ?? {}, visitor);
  };
  if (method === "get") return act({ form: {}, files: {} });

  const sent =
    page.maxUploadBytes !== undefined && request.is("multipart")
      ? await readUpload(exchange, page.maxUploadBytes)
      : { form: await readForm(exchange, "signedIn"), files: {} };
  if (isCsrfToken(visitor, sent.form._csrf ?? request.get("X-CSRF-Token"))) {
    return submissions.once(exchange, sent, () => act(sent).catch((error) => refusalOfPost(exchange, error)));
  }
  const first = await submissions.recall(exchange, sent);
  if (first) return first;
  throw new ToolError("forbidden", "This form is from an earlier sign-in, or from another site. Reload its page.");
}

function visitOf(exchange: Exchange, { account }: Visitor, { form, files }: SentForm): OwnVisit {
  // The sending page's own matter. A page that takes every field of its form must not meet a new one.
  const fields: Record<string, string | undefined> = Object.assign(Object.create(null), form);
  delete fields._once;
  return {
    account: account?.name ?? OWNER_ACCOUNT,
    as: account,
    records: new VisitorRecords(exchange.parts, account),
    params: textsOf(exchange.request.params),
    query: textsOf(exchange.request.query),
    form: fields,
    files,
    t: translator(exchange),
  };
}

async function serveStranger(exchange: Exchange, { layout, submissions }: Serving, method: "get" | "post") {
  const { request, response } = exchange;
  // A form that ends its own session is small, so one that cannot be read within a stranger's limit is no repeat.
  const form = method === "post" ? await readForm(exchange, "anonymous").catch(() => ({})) : {};
  const first = await submissions.recall(exchange, { form, files: {} });
  if (response.headersSent) return;
  if (first) return sendOutcome(exchange, layout, first);
  if (exchange.isLive || exchange.isScripted) return void response.sendStatus(401);
  const next = method === "get" && request.url !== "/" ? `?${new URLSearchParams({ next: request.url })}` : "";
  await sendOutcome(exchange, layout, { kind: "redirect", redirect: `/sign-in${next}` });
}
