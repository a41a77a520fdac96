import { type ConsolePage, FieldError } from "toolwright/runtime";
import { isFile } from "../feed/feed-url.js";
import { MAX_OPML_BYTES } from "../feed/limits.js";
import { exportOpml } from "../opml/export-opml.js";
import { importOpml } from "../opml/import-opml.js";
import { subscribe } from "../refresh/subscribe.js";
import { folderAt, foldersOf, isWithin } from "../store/folders.js";
import { hurry } from "../store/schedule.js";
import { listSubscriptions } from "../store/subscriptions.js";
import { tables } from "../store/tables.js";
import { writeStep } from "../store/write-step.js";
import { answerAddress } from "./address-form.js";
import { progressOf } from "./progress.js";
import { refusal } from "./refusal.js";
import { queryOf, selectionOf } from "./selection.js";

const feeds: ConsolePage = {
  path: "/feeds",
  for: "accounts",
  navigation: { label: "Feeds", icon: "rss" },
  async get(visit, context) {
    const subscriptions = await listSubscriptions(tables(context.db), visit.account);
    const failing = subscriptions.filter(({ error }) => error !== null);
    const onlyFailing = visit.query.show === "failing" && failing.length > 0;
    // The rest of an address may hold a key, and a file's path is the server's own business.
    const rows = (onlyFailing ? failing : subscriptions).map(({ address, error, ...feed }) => ({
      ...feed,
      site: isFile(address) ? visit.t("A file on the server") : new URL(address).host,
      error: error && visit.t(error),
    }));
    const groups = [...foldersOf(rows), folderAt([])].map((folder) => ({
      ...folder,
      feeds: rows.filter((feed) => feed.folder.length === folder.path.length && isWithin(feed.folder, folder.path)),
    }));
    const data = {
      groups: groups.filter(({ feeds }) => feeds.length > 0),
      hasFolders: groups.length > 1,
      total: subscriptions.length,
      failing: failing.length,
      onlyFailing,
      progress: progressOf(subscriptions, context.now()),
    };
    return { view: "feeds", title: visit.t("Feeds"), data };
  },
  post(visit, context) {
    return answerAddress(visit, "/feeds", async (address) => {
      const feedId = await subscribe(context, visit.account, address);
      return { redirect: `/entries?feed=${feedId}`, notice: visit.t("Subscribed.") };
    });
  },
};

const progress: ConsolePage = {
  path: "/feeds/progress",
  for: "accounts",
  async get(visit, context) {
    const { list, shown } = await selectionOf(visit, context);
    return { view: "progress", title: visit.t("Feeds"), data: { list, progress: progressOf(shown, context.now()) } };
  },
};

const refresh: ConsolePage = {
  path: "/feeds/refresh",
  for: "accounts",
  async post(visit, context) {
    const { list, filter } = await selectionOf(visit, context);
    const count = await writeStep(context, (db) => hurry(db, visit.account, filter.feedIds, context.now()));
    return {
      redirect: visit.query.state && `/entries${queryOf(list, { refreshing: "1" })}`,
      notice: count === 0 ? visit.t("Nothing to refresh. A feed is fetched at most once a minute.") : undefined,
    };
  },
};

const opml: ConsolePage = {
  path: "/feeds/opml",
  for: "accounts",
  maxUploadBytes: MAX_OPML_BYTES,
  async get({ account }, context) {
    return { download: "raindrop.opml", body: (await exportOpml(context, account)).opml };
  },
  async post(visit, context) {
    const { account, files, t } = visit;
    if (!files.opml) throw new FieldError("opml", "Choose an OPML file.");
    const { added, skipped } = await importOpml(context, account, files.opml).catch((error) => {
      throw refusal("opml", error);
    });
    const summary = t("Added {count} feed.|Added {count} feeds.", { count: added });
    if (skipped.length === 0) return { redirect: "/feeds", notice: summary };
    const data = { summary, skipped: skipped.map(({ what, reason }) => ({ what, reason: visit.t(reason) })) };
    return { view: "imported", title: t("Import OPML"), data };
  },
};

export const FEED_PAGES: readonly ConsolePage[] = [feeds, progress, refresh, opml];
