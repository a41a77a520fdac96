import { ToolError } from "../../base/tool-error.js";
import type { Vault } from "../../vault/vault.js";
import { atCurrentPassword, newPassword } from "../new-password.js";
import type { OwnPage } from "../page.js";

const MINUTE_MS = 60_000;
const IDLE_MINUTES = [1, 5, 15, 30, 60, 240, 0];

/** The command line may have set a time that is not on the list. */
const idleChoices = ({ idleMs }: Vault): number[] => [...new Set([...IDLE_MINUTES, idleMs / MINUTE_MS])];

export const VAULT_PAGES: readonly OwnPage[] = [
  {
    path: "/security",
    for: "owner",
    navigation: { label: "Security", icon: "shield" },
    async get({ t }, { parts: { vault } }) {
      const idle = vault.idleMs / MINUTE_MS;
      const choices = idleChoices(vault);
      return {
        view: "console/security",
        title: t("Security"),
        data: { hasPassword: vault.hasPassword(), idle, choices },
      };
    },
    async post({ form, t }, exchange) {
      const { vault } = exchange.parts;
      const password = newPassword(form);
      await vault.asOwner(form.current, () => vault.setPassword(password)).catch(atCurrentPassword);
      // Every session has ended with the old password, this one too.
      await exchange.signIn();
      return { redirect: "/security", notice: t("The vault is encrypted with the new password.") };
    },
  },
  {
    path: "/security/idle",
    for: "owner",
    async post({ form, t }, { parts }) {
      const minutes = idleChoices(parts.vault).find((choice) => String(choice) === form.minutes);
      if (minutes === undefined) throw new ToolError("invalid_arguments", "Choose one of the listed times.");
      await parts.vault.setIdle(minutes * MINUTE_MS);
      return { redirect: "/security", notice: t("Saved.") };
    },
  },
  {
    path: "/security/lock",
    for: "owner",
    async post(_, exchange) {
      await exchange.parts.vault.lock();
      await exchange.signOut();
      return { redirect: "/sign-in" };
    },
  },
];
