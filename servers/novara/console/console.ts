import { type ConsoleExtension, type ConsolePage, ToolError } from "toolwright/runtime";
import { kindOf, MARKS, type Vault } from "../kinds.js";
import { LIST_PAGES } from "./lists.js";
import { RECORD_PAGES } from "./record-pages.js";
import { CHINESE, ENGLISH } from "./words.js";

const MARK_PAGES = Object.entries(MARKS).map(
  ([mark, field]): ConsolePage => ({
    path: `/items/:type/:id/${mark}`,
    for: "owner",
    async post({ params: { type, id = "" }, form }, context) {
      await context.records<Vault>().update(kindOf(type), id, { [field]: form.on === "true" });
      return {};
    },
  }),
);

const TICK_PAGE: ConsolePage = {
  path: "/items/todo/:id/tick",
  for: "owner",
  post: ({ params: { id = "" }, form }, context) =>
    context.write(async ({ records }) => {
      const { mainText, subTexts = [], checkedStates } = (await records<Vault>().read("todo", id)).fields;
      const index = Number(form.index);
      // A client may have replaced the steps since the page was shown.
      const step = [mainText, ...subTexts][index]?.replace(/\r\n?/g, "\n");
      if (step === undefined || step !== form.step)
        throw new ToolError("conflict", "This has changed. Reload its page.");
      await records<Vault>().update("todo", id, {
        checkedStates: checkedStates.with(index, form.checked !== undefined),
      });
      return {};
    }),
};

export const CONSOLE: ConsoleExtension = {
  pages: [...LIST_PAGES, ...MARK_PAGES, TICK_PAGE],
  views: new URL("./views/", import.meta.url),
  styles: new URL("./styles.css", import.meta.url),
  translations: { en: ENGLISH, zh: CHINESE },
  records: RECORD_PAGES,
};
