import type { Account } from "../access/accounts.js";
import type { Host } from "../host/host.js";
import { pluralOf, wordsOf } from "./language.js";
import { isOpenTo, type Page } from "./page.js";
import { iconOf, listPathOf, reachableRecords } from "./records/reach.js";

export interface Entry {
  readonly path: string;
  readonly label: string;
  readonly icon: string;
}

/** The visitor's work, and then what manages the server. */
export function navigationOf(host: Host, managing: readonly Page[], account: Account | undefined): [Entry[], Entry[]] {
  const entriesOf = (pages: readonly Pick<Page, "path" | "for" | "navigation">[]): Entry[] =>
    pages.flatMap((page) =>
      page.navigation && isOpenTo(page, account) ? { ...page.navigation, path: page.path } : [],
    );
  const added = entriesOf(host.server.extension?.console?.pages ?? []);
  const reachable = reachableRecords(host, account);
  const records = reachable
    .map(({ record }) => ({
      path: listPathOf(host, record),
      label: pluralOf(wordsOf(record.name)),
      icon: iconOf(host, record),
    }))
    .filter(({ path }) => !added.some((entry) => entry.path === path));
  const hasBin = reachable.some(({ hasBin }) => hasBin);
  const bin = hasBin ? [{ path: "/bin", label: "Recycle bin", icon: "trash" }] : [];
  return [[...added, ...records, ...bin], entriesOf(managing)];
}

/** The entry with the longest path that `path` lies under. */
export function currentEntry(entries: readonly Entry[], path: string): Entry | undefined {
  const above = entries.filter((entry) => `${path}/`.startsWith(`${entry.path}/`));
  return above.sort((a, b) => b.path.length - a.path.length)[0];
}
