import type { Account } from "../access/accounts.js";
import type { Visit } from "../definition/console.js";
import { isOpenTo, type OwnPage } from "./page.js";
import type { ConsoleParts } from "./parts.js";
import { recordLabel } from "./records/labels.js";
import { VisitorRecords } from "./records/visitor-records.js";

export interface NavigationEntry {
  readonly path: string;
  readonly label: string;
  readonly icon: string;
}

/** The visitor's work, and then what manages the server. */
export function navigationOf(
  parts: ConsoleParts,
  managing: readonly OwnPage[],
  account: Account | undefined,
  t: Visit["t"],
): [NavigationEntry[], NavigationEntry[]] {
  const entriesOf = (pages: readonly Pick<OwnPage, "path" | "for" | "navigation">[]): NavigationEntry[] =>
    pages.flatMap((page) =>
      page.navigation && isOpenTo(page, account)
        ? { ...page.navigation, label: t(page.navigation.label), path: page.path }
        : [],
    );
  const added = entriesOf(parts.server.extension?.console?.pages ?? []);
  const records = new VisitorRecords(parts, account);
  const lists = records.rights
    .map(({ record }) => ({
      path: records.pagesOf(record).listPath,
      label: recordLabel(record, "many", t),
      icon: records.pagesOf(record).icon,
    }))
    .filter(({ path }) => !added.some((entry) => entry.path === path));
  const hasBin = records.rights.some(({ hasBin }) => hasBin);
  const bin = hasBin ? [{ path: "/bin", label: t("Recycle bin"), icon: "trash" }] : [];
  return [[...added, ...lists, ...bin], entriesOf(managing)];
}

/** The entry with the longest path that `path` lies under. */
export function currentEntry(entries: readonly NavigationEntry[], path: string): NavigationEntry | undefined {
  const above = entries.filter((entry) => `${path}/`.startsWith(`${entry.path}/`));
  return above.sort((a, b) => b.path.length - a.path.length)[0];
}
