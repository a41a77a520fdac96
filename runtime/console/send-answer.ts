import { csrfTokenOf } from "../access/sessions.js";
import type { Answer, Redirect, View } from "../definition/console.js";
import { shorten } from "../text/code-points.js";
import type { Assets } from "./assets.js";
import type { Exchange, Visitor } from "./exchange.js";
import { languageOf, translator, wordsOf } from "./language.js";
import { currentEntry, navigationOf } from "./navigation.js";
import type { Page } from "./page.js";
import { pendingClients } from "./pages/access.js";
import type { Render } from "./templates.js";

const NOTICE_MS = 30_000;
/** In any script, this many characters fit a cookie. */
const LONGEST_NOTICE = 300;

/** What lies around every page. */
export interface Layout {
  readonly render: Render;
  readonly assets: Assets;
  readonly managing: readonly Page[];
}

export async function sendAnswer(exchange: Exchange, layout: Layout, answer: Answer, visitor?: Visitor): Promise<void> {
  if ("view" in answer) await sendView(exchange, layout, answer, visitor);
  else if ("download" in answer) exchange.response.attachment(answer.download).send(answer.body);
  else if ("question" in answer) {
    const { _csrf, _once, ...fields } = exchange.request.body ?? {};
    const data = { ...answer, fields, back: sendingPage(exchange) };
    const title = translator(exchange)("Are you sure?");
    await sendView(exchange, layout, { view: "console/question", title, data }, visitor);
  } else sendRedirect(exchange, answer);
}

export function sendRedirect(exchange: Exchange, { redirect, notice }: Redirect, tone: "ok" | "bad" = "ok"): void {
  if (notice) exchange.setCookie("notice", `${tone}:${shorten(notice.toWellFormed(), LONGEST_NOTICE)}`, NOTICE_MS);
  exchange.response.redirect(303, redirect === undefined ? sendingPage(exchange) : exchange.place.base + redirect);
}

function sendingPage({ request, place }: Exchange): string {
  const referrer = request.get("Referer") ?? "";
  const isOwn = [place.origin, `${request.protocol}://${request.headers.host}`].some((origin) =>
    referrer.startsWith(`${origin}/`),
  );
  return isOwn ? referrer : `${place.base}/`;
}

async function sendView(
  exchange: Exchange,
  { render, assets, managing }: Layout,
  view: View,
  visitor?: Visitor,
): Promise<void> {
  const { parts, request, response, place } = exchange;
  const { catalogue, extension } = parts.server;
  const frame = { base: place.base, csrfToken: visitor && csrfTokenOf(visitor.session), t: translator(exchange) };
  const sections = visitor ? navigationOf(parts, managing, visitor.account) : [];
  const current = currentEntry(sections.flat(), view.section ?? request.path);
  const isOwnerOfPipe = visitor && !visitor.account && catalogue.pipe;
  const around = {
    title: view.title,
    body: render(view.view, { title: view.title, ...view.data }, frame),
    product: wordsOf(catalogue.command),
    initial: catalogue.command.charAt(0).toUpperCase(),
    language: languageOf(exchange),
    assets,
    hasStyles: extension?.console?.styles !== undefined,
    visitor: visitor && { name: visitor.account?.name, role: visitor.account?.role },
    sections: sections.map((entries) => entries.map((entry) => ({ ...entry, isCurrent: entry === current }))),
    approvals: isOwnerOfPipe && { pending: await pendingClients(parts) },
    canLock: isOwnerOfPipe && parts.vault.hasPassword(),
    notice: takeNotice(exchange),
  };
  response.status(view.status ?? 200).send(render("console/layout", around, frame));
}

function takeNotice(exchange: Exchange): object | undefined {
  const [, tone, text] = (!exchange.isLive && exchange.cookie("notice")?.match(/^(ok|bad):(.+)/s)) || [];
  if (text) exchange.setCookie("notice");
  return text ? { tone, text } : undefined;
}
