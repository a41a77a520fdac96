import { newPassword } from "../new-password.js";
import type { Page } from "../page.js";

export const ACCOUNT_PAGES: readonly Page[] = [
  {
    path: "/accounts",
    for: "owner",
    navigation: { label: "Accounts", icon: "person" },
    async get({ t }, { parts }) {
      const { roles, defaultRole } = parts.server.policy;
      const accounts = (await parts.accounts.list()).map(({ name, role, createdAt }) => ({ name, role, createdAt }));
      return {
        view: "console/accounts",
        title: t("Accounts"),
        data: { accounts, roles: Object.keys(roles), defaultRole },
      };
    },
    async post({ form: { name = "", password = "", role }, t }, { parts }) {
      await parts.accounts.add(name.trim(), password, role);
      return { redirect: "/accounts", notice: t("The account is added.") };
    },
  },
  {
    path: "/accounts/password",
    for: "accounts",
    navigation: { label: "Password", icon: "lock" },
    get: async ({ t }) => ({ view: "console/password", title: t("Password") }),
    async post({ account: name, form, t }, exchange) {
      const password = newPassword(form);
      const account = await exchange.parts.accounts.checkSignIn(name, form.current ?? "", exchange.request.ip ?? "");
      await exchange.signIn(await exchange.parts.accounts.setPassword(account, password));
      return { redirect: "/accounts/password", notice: t("The password is changed.") };
    },
  },
];
