import { csrfTokenOf } from "../access/sessions.js";
import { newToken } from "../base/secret-token.js";
import type { View } from "../definition/console.js";
import type { Assets } from "./assets.js";
import type { Exchange, Visitor } from "./exchange.js";
import { languageOf, translator, wordsOf } from "./language.js";
import { currentEntry, navigationOf } from "./navigation.js";
import { takeNotice } from "./notice.js";
import type { OwnPage } from "./page.js";
import { pendingClients } from "./pages/access.js";
import { roleLabel } from "./records/labels.js";
import type { Render } from "./templates.js";

/** What lies around every page. */
export interface PageLayout {
  readonly render: Render;
  readonly assets: Assets;
  readonly managing: readonly OwnPage[];
}

export async function renderPage(
  exchange: Exchange,
  { render, assets, managing }: PageLayout,
  view: View,
  visitor?: Visitor,
): Promise<string> {
  const { parts, request, place } = exchange;
  const { catalogue, extension } = parts.server;
  const csrfToken = visitor && csrfTokenOf(visitor.session);
  const frame = { base: place.base, csrfToken, once: newToken(""), t: translator(exchange) };
  const sections = visitor ? navigationOf(parts, managing, visitor.account, frame.t) : [];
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
    visitor: visitor && {
      account: visitor.session.account,
      name: visitor.account?.name,
      role: visitor.account && roleLabel(parts.server, visitor.account.role, frame.t),
    },
    sections: sections.map((entries) => entries.map((entry) => ({ ...entry, isCurrent: entry === current }))),
    approvals: isOwnerOfPipe && { pending: await pendingClients(parts) },
    canLock: isOwnerOfPipe && parts.vault.hasPassword(),
    notice: takeNotice(exchange),
  };
  return render("console/layout", around, frame);
}
