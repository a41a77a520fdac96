import { type ConsolePage, type ExtensionContext, FieldError, type Visit } from "toolwright/runtime";
import { isFile, withLoginOf, withoutLogin } from "../feed/feed-url.js";
import { changeAddress } from "../refresh/change-address.js";
import { foldersOf, labelOf, MAX_FOLDER_DEPTH, pathOf } from "../store/folders.js";
import { listSubscriptions, noSuchFeed, refile, unsubscribe } from "../store/subscriptions.js";
import { tables } from "../store/tables.js";
import { writeStep } from "../store/write-step.js";
import { answerAddress } from "./address-form.js";

/** What an OPML file gives back whole. */
const MAX_NAME_LENGTH = 512;

const settings: ConsolePage = {
  path: "/feeds/:id",
  for: "accounts",
  async get(visit, context) {
    const { feed, folders } = await requireFeed(visit, context);
    const { feedId, name, title, siteUrl, checkedAt, address, error } = feed;
    const data = {
      feed: { feedId, name, title, siteUrl, checkedAt, error: error && visit.t(error) },
      // A file's path is the server's own business.
      address: isFile(address) ? undefined : withoutLogin(address),
      hasLogin: address !== withoutLogin(address),
      folder: labelOf(feed.folder),
      folders,
    };
    return { view: "feed", title, data };
  },
  async post(visit, context) {
    const { feed, folders } = await requireFeed(visit, context);
    const [name, label] = [visit.form.name, visit.form.folder].map((text) => text?.replace(/[\p{Cc} ]+/gu, " ").trim());
    const folder = label === undefined ? undefined : pathOf(label, folders);
    const isLong = (text = "") => [...text].length > MAX_NAME_LENGTH;
    if (isLong(name) || folder?.some(isLong))
      throw new FieldError(isLong(name) ? "name" : "folder", "A name has at most 512 characters.");
    if (folder && folder.length > MAX_FOLDER_DEPTH) throw new FieldError("folder", "Folders nest at most 8 deep.");
    await writeStep(context, (db) =>
      refile(db, visit.account, feed.feedId, { name: name === "" ? null : name, folder }),
    );
    return { redirect: `/feeds/${feed.feedId}`, notice: visit.t("Saved.") };
  },
};

const address: ConsolePage = {
  path: "/feeds/:id/address",
  for: "accounts",
  async post(visit, context) {
    const { feed } = await requireFeed(visit, context);
    return answerAddress(visit, `/feeds/${feed.feedId}/address`, async (address) => {
      const feedId = await changeAddress(context, visit.account, feed, withLoginOf(feed.address, address));
      return { redirect: `/feeds/${feedId}`, notice: visit.t("The address works, and is saved.") };
    });
  },
};

const leave: ConsolePage = {
  path: "/feeds/:id/unsubscribe",
  for: "accounts",
  async post(visit, context) {
    await unsubscribe(context, visit.account, (await requireFeed(visit, context)).feed.feedId);
    return { redirect: "/feeds", notice: visit.t("Unsubscribed.") };
  },
};

async function requireFeed({ account, params }: Visit, { db }: ExtensionContext) {
  const subscriptions = await listSubscriptions(tables(db), account);
  const feed = subscriptions.find(({ feedId }) => feedId === params.id);
  if (!feed) throw noSuchFeed();
  return { feed, folders: foldersOf(subscriptions) };
}

export const FEED_SETTINGS: readonly ConsolePage[] = [settings, address, leave];
