import { rolesWithin } from "../../access/roles.js";
import { suspensionOf } from "../../access/suspensions.js";
import { GRANT_PREFIX } from "../../access/tokens.js";
import type { View } from "../../definition/console.js";
import { auditChange } from "../audit-change.js";
import { httpConfigurations, mcpUrl } from "../client-configuration.js";
import type { Exchange } from "../exchange.js";
import type { OwnPage, OwnVisit } from "../page.js";
import { roleLabel } from "../records/labels.js";

export const TOKEN_PAGES: readonly OwnPage[] = [
  {
    path: "/tokens",
    for: "everyone",
    navigation: { label: "Tokens", icon: "key" },
    get: (visit, exchange) => tokensView(visit, exchange),
    async post(visit, exchange) {
      const { account = "", name = "", days, role } = visit.form;
      const holder = visit.as ?? (await exchange.parts.accounts.find(account));
      const [token, row] = await exchange.parts.tokens.createFor(holder, {
        name,
        days: Number(days),
        role: role || undefined,
      });
      if (!visit.as) await auditChange(exchange.parts, "token.create", `${row.account}: ${row.name}`);
      return tokensView(visit, exchange, token);
    },
  },
  {
    path: "/tokens/:id/revoke",
    for: "everyone",
    async post({ as, params: { id = "" }, t }, { parts }) {
      const { account, name } = await parts.tokens.revoke(id, as?.name);
      if (!as) await auditChange(parts, "token.revoke", `${account}: ${name}`);
      return { redirect: "/tokens", notice: t("The token is revoked.") };
    },
  },
];

async function tokensView({ as, t }: OwnVisit, exchange: Exchange, token?: string): Promise<View> {
  const { parts } = exchange;
  const { policy } = parts.server;
  const now = parts.now().toISOString();
  const accounts = as ? [] : (await parts.accounts.list()).map(({ name }) => name);
  const roles = Object.keys(policy.roles);
  const labelled = (role: string) => ({ role, label: roleLabel(parts.server, role, t) });
  return {
    view: "console/tokens",
    title: t("Tokens"),
    data: {
      token,
      configurations: token && httpConfigurations(exchange, token),
      endpoint: mcpUrl(exchange),
      provider: parts.callers.provider?.issuer,
      isIssuer: parts.callers.grants !== undefined,
      accounts,
      needsAccount: !as && accounts.length === 0,
      lifetimes: policy.tokens.lifetimesDays,
      hasRoles: roles.length > 1,
      narrowerRoles: (as
        ? rolesWithin(parts.server, as.role).filter((role) => role !== as.role)
        : roles.length > 1
          ? roles
          : []
      ).map(labelled),
      strictAccept: parts.server.catalogue.http?.strictAccept,
      tokens: (await parts.tokens.list(as?.name)).reverse().map((row) => ({
        ...row,
        ...labelled(row.role),
        isGrant: row.prefix === GRANT_PREFIX,
        isExpired: row.expiresAt <= now,
        suspension: suspensionOf(row),
      })),
    },
  };
}
