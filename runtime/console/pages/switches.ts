import type { Page } from "../page.js";

export const SWITCH_PAGE: Page = {
  path: "/switches/:name",
  for: "owner",
  async post({ params: { name = "" }, form }, { parts }) {
    await parts.switches.set(name, form.on !== undefined);
    return {};
  },
};

/** A server with a pipe has its switches beside its clients instead. */
export const SWITCHES_PAGE: Page = {
  path: "/switches",
  for: "owner",
  navigation: { label: "Switches", icon: "shield" },
  get: async ({ t }, { parts }) => ({
    view: "console/switches-page",
    title: t("Switches"),
    data: { switches: await parts.switches.states() },
  }),
};
