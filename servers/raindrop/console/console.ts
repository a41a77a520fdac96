import type { ConsoleExtension } from "toolwright/runtime";
import { ERRORS_ZH } from "./errors-zh.js";
import { FEED_PAGES } from "./feed-pages.js";
import { FEED_SETTINGS } from "./feed-settings.js";
import { PAGES_ZH } from "./pages-zh.js";
import { READING_PAGES } from "./reading-pages.js";

export const CONSOLE: ConsoleExtension = {
  pages: [...READING_PAGES, ...FEED_PAGES, ...FEED_SETTINGS],
  views: new URL("./views/", import.meta.url),
  styles: new URL("./reader.css", import.meta.url),
  translations: { zh: { ...PAGES_ZH, ...ERRORS_ZH } },
  records: { entry: false, subscription: false },
};
