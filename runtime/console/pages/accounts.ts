import { type Account, isDisabled } from "../../access/accounts.js";
import { knownRole, rolesWithin } from "../../access/roles.js";
import type { View } from "../../definition/console.js";
import { addAccount, belongingsOf, removeAccount } from "../../records/account-lifecycle.js";
import { auditChange } from "../audit-change.js";
import { sentClaims, shownClaims } from "../claims-form.js";
import { atCurrentPassword, chosenPassword, newPassword } from "../new-password.js";
import type { OwnPage, OwnVisit } from "../page.js";
import type { ConsoleParts } from "../parts.js";
import { resourceLabel, roleLabel } from "../records/labels.js";

export const ACCOUNT_PAGES: readonly OwnPage[] = [
  {
    path: "/accounts",
    for: "owner",
    navigation: { label: "Accounts", icon: "person" },
    async get({ t }, { parts }) {
      const { roles, defaultRole } = parts.server.policy;
      const choicesWith = (chosen?: string) =>
        // A role that the spec has dropped is still shown as the account's.
        [...new Set([...Object.keys(roles), chosen ?? []].flat())].map((role) => ({
          role,
          label: roleLabel(parts.server, role, t),
          isChosen: role === chosen,
        }));
      const accounts = (await parts.accounts.list()).map((account) => ({
        name: account.name,
        createdAt: account.createdAt,
        isDisabled: isDisabled(account),
        roles: choicesWith(account.role),
        claims: shownClaims(parts.server.policy, account, t),
      }));
      return { view: "console/accounts", title: t("Accounts"), data: { accounts, roles: choicesWith(defaultRole) } };
    },
    async post({ form, t }, { parts }) {
      const request = { name: (form.name ?? "").trim(), password: chosenPassword(form), role: form.role };
      const { name, role } = await addAccount(parts, request);
      await auditChange(parts, "account.add", `${name}: ${role}`);
      return { redirect: "/accounts", notice: t("The account is added.") };
    },
  },
  {
    path: "/accounts/:name/role",
    for: "owner",
    async post({ params, form: { role = "", _confirmed }, t }, { parts }) {
      const { accounts, tokens, server } = parts;
      const account = await accounts.find(params.name ?? "");
      if (role === account.role) return { redirect: "/accounts", notice: t("The account already has this role.") };
      const covered = rolesWithin(server, knownRole(server.policy, role));
      const count = (await tokens.list(account.name)).filter((token) => !covered.includes(token.role)).length;
      if (count > 0 && !_confirmed) {
        return {
          question: t(
            "{count} of its tokens allows more than that role, and will be refused. Change the role?|{count} of its tokens allow more than that role, and will be refused. Change the role?",
            { count },
          ),
        };
      }
      await accounts.setRole(server, account, role);
      await auditChange(parts, "account.set", `${account.name}: ${role}`);
      return { redirect: "/accounts", notice: t("The role is changed.") };
    },
  },
  {
    path: "/accounts/:name/claims",
    for: "owner",
    async post({ params: { name = "" }, form, t }, { parts }) {
      const changes = sentClaims(parts.server.policy, form);
      const account = await parts.accounts.setClaims(await parts.accounts.find(name), changes);
      await auditChange(parts, "account.claims", `${account.name}: ${account.claims}`);
      return { redirect: "/accounts", notice: t("The claims are saved.") };
    },
  },
  ...(["disable", "enable"] as const).map(
    (deed): OwnPage => ({
      path: `/accounts/:name/${deed}`,
      for: "owner",
      async post({ params: { name = "" }, t }, { parts }) {
        const account = await parts.accounts.setDisabled(
          parts.server,
          await parts.accounts.find(name),
          deed === "disable",
        );
        await auditChange(parts, `account.${deed}`, account.name);
        return {
          redirect: "/accounts",
          notice: isDisabled(account) ? t("The account is disabled.") : t("The account is enabled."),
        };
      },
    }),
  ),
  {
    path: "/accounts/:name/remove",
    for: "owner",
    get: async ({ params: { name = "" }, t }, { parts }) => removalView(parts, await parts.accounts.find(name), t),
    async post({ params: { name = "" }, form, t }, { parts }) {
      const account = await parts.accounts.find(name);
      if (form.seen !== account.createdAt) return removalView(parts, account, t, true);
      await removeAccount(parts, account);
      await auditChange(parts, "account.remove", account.name);
      return { redirect: "/accounts", notice: t("The account is removed.") };
    },
  },
  {
    path: "/accounts/password",
    for: "accounts",
    navigation: { label: "Password", icon: "lock" },
    get: async ({ t }) => ({ view: "console/password", title: t("Password") }),
    async post({ account: name, form, t }, exchange) {
      const password = newPassword(form);
      const account = await exchange.parts.accounts
        .checkSignIn(name, form.current ?? "", exchange.request.ip ?? "")
        .catch(atCurrentPassword);
      await exchange.signIn(await exchange.parts.accounts.setPassword(account, password));
      return { redirect: "/accounts/password", notice: t("The password is changed.") };
    },
  },
];

async function removalView(parts: ConsoleParts, account: Account, t: OwnVisit["t"], changed = false): Promise<View> {
  const { name, createdAt } = account;
  const belongings = await belongingsOf(parts, account);
  const rows = belongings.rows.map(({ record, count }) => ({ label: resourceLabel(parts.server, record, t), count }));
  return {
    view: "console/remove-account",
    title: t("Remove {name}?", { name }),
    status: changed ? 409 : 200,
    data: { ...belongings, rows, name, seen: createdAt, changed },
  };
}
