import { ToolError } from "../base/tool-error.js";
import { OWNER_ACCOUNT } from "../definition/identify.js";
import { assertFits } from "../store/fit.js";
import { type Exchange, isCsrfToken, type Visitor } from "./exchange.js";
import { failureOf } from "./failure.js";
import { translator } from "./language.js";
import { isOpenTo, type OwnVisit, type Page } from "./page.js";
import { readForm, readUpload, textsOf } from "./read-form.js";
import { VisitorRecords } from "./records/visitor-records.js";
import { type Layout, sendAnswer, sendRedirect } from "./send-answer.js";

/** The one way to every page but sign-in: the session, the audience, and for a POST the CSRF token. */
export async function servePage(exchange: Exchange, layout: Layout, page: Page, method: "get" | "post"): Promise<void> {
  const { parts, request } = exchange;
  const visitor = await exchange.visitor();
  if (!visitor) return askToSignIn(exchange, method);
  const t = translator(exchange);
  let isChecked = false;
  try {
    if (!isOpenTo(page, visitor.account)) {
      throw new ToolError(
        "forbidden",
        visitor.account ? "Only the owner may do this." : "Sign in to an account for this.",
      );
    }
    await assertFits(parts);
    const sent = method === "post" ? await readPost(exchange, page, visitor) : { form: {}, files: {} };
    isChecked = true;
    if (!visitor.account && exchange.isActivity) parts.vault.touch();
    const visit: OwnVisit = {
      account: visitor.account?.name ?? OWNER_ACCOUNT,
      as: visitor.account,
      records: new VisitorRecords(parts, visitor.account),
      params: textsOf(request.params),
      query: textsOf(request.query),
      ...sent,
      t,
    };
    await sendAnswer(exchange, layout, (await page[method]?.(visit, exchange)) ?? {}, visitor);
  } catch (error) {
    const isForSender = method === "post" && isChecked && request.get("Referer") && error instanceof ToolError;
    if (isForSender) sendRedirect(exchange, { notice: t(error.message) }, "bad");
    else await sendErrorPage(exchange, layout, error, visitor);
  }
}

export async function sendErrorPage(
  exchange: Exchange,
  layout: Layout,
  error: unknown,
  visitor?: Visitor,
): Promise<void> {
  const { status, message } = failureOf(exchange, error);
  const t = translator(exchange);
  const title = t(status === 404 ? "Not found" : status === 403 ? "Not allowed" : "That did not work");
  // The navigation needs the store, which may be what failed.
  const shownTo = status < 500 ? visitor : undefined;
  await sendAnswer(exchange, layout, { view: "console/error", title, status, data: { message: t(message) } }, shownTo);
}

function askToSignIn(exchange: Exchange, method: "get" | "post"): void {
  const { request, response } = exchange;
  const next = method === "get" && request.url !== "/" ? `?${new URLSearchParams({ next: request.url })}` : "";
  if (exchange.isLive) response.sendStatus(401);
  else sendRedirect(exchange, { redirect: `/sign-in${next}` });
}

async function readPost(exchange: Exchange, page: Page, visitor: Visitor): Promise<Pick<OwnVisit, "form" | "files">> {
  const { request } = exchange;
  const sent =
    page.maxUploadBytes !== undefined && request.is("multipart")
      ? await readUpload(exchange, page.maxUploadBytes)
      : { form: await readForm(exchange, "signedIn"), files: {} };
  if (isCsrfToken(visitor, sent.form._csrf ?? request.get("X-CSRF-Token"))) return sent;
  throw new ToolError("forbidden", "This form is from an earlier sign-in, or from another site. Reload its page.");
}
