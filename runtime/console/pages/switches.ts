import type { Switch } from "../../access/switches.js";
import { auditChange } from "../audit-change.js";
import type { OwnPage, OwnVisit } from "../page.js";
import type { ConsoleParts } from "../parts.js";
import { cellLabel, switchLabel } from "../records/labels.js";

export const SWITCH_PAGE: OwnPage = {
  path: "/switches/:name",
  for: "owner",
  async post({ params: { name = "" }, form }, { parts }) {
    await parts.switches.set(name, form.on !== undefined);
    await auditChange(parts, form.on === undefined ? "switch.off" : "switch.on", name);
    return {};
  },
};

/** A server with a pipe has its switches beside its clients instead. */
export const SWITCHES_PAGE: OwnPage = {
  path: "/switches",
  for: "owner",
  navigation: { label: "Switches", icon: "shield" },
  get: async ({ t }, { parts }) => ({
    view: "console/switches-page",
    title: t("Switches"),
    data: { switches: shownSwitches(parts, await parts.switches.states(), t) },
  }),
};

export function shownSwitches({ server }: ConsoleParts, switches: readonly Switch[], t: OwnVisit["t"]): object[] {
  return switches.map(({ name, isOn, guards }) => ({
    name,
    isOn,
    label: switchLabel(server, name, t),
    guards: guards.map((cell) => cellLabel(server, cell, t)),
  }));
}
