import type { Answer, Visit } from "toolwright/runtime";
import { FeedError } from "../feed/feed-error.js";
import { withLoginOf, withoutLogin } from "../feed/feed-url.js";
import { withFeedAt } from "../refresh/find-feed.js";
import { refusal } from "./refusal.js";

/** Answers a form with an `address`. Where a site offers several feeds, the visitor's choice comes to `action` again. */
export async function answerAddress(
  visit: Visit,
  action: string,
  attempt: (address: string) => Promise<Answer>,
): Promise<Answer> {
  const typed = visit.form.address?.trim() ?? "";
  try {
    return await withFeedAt(typed, attempt);
  } catch (error) {
    if (!(error instanceof FeedError && error.offered?.length)) throw refusal("address", error);
    const offered = error.offered.map(({ address, title }) => ({
      title,
      shown: withoutLogin(address),
      address: URL.canParse(typed) ? withLoginOf(typed, address) : address,
    }));
    return { view: "choose", title: visit.t("Choose a feed"), data: { action, offered } };
  }
}
