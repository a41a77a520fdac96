import { setSwitch, switchStates } from "../../access/switches.js";
import type { Page } from "../page.js";

export const SWITCH_PAGE: Page = {
  path: "/switches/:name",
  for: "owner",
  async post({ params: { name = "" }, form }, { host }) {
    await setSwitch(host, name, form.on !== undefined);
    return {};
  },
};

/** A server with a pipe has its switches beside its clients instead. */
export const SWITCHES_PAGE: Page = {
  path: "/switches",
  for: "owner",
  navigation: { label: "Switches", icon: "shield" },
  get: async ({ t }, { host }) => ({
    view: "console/switches-page",
    title: t("Switches"),
    data: { switches: await switchStates(host) },
  }),
};
