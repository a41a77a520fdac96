import { createRequire } from "node:module";
import type SanitizeHtml from "sanitize-html";
import { nestingLimit } from "./nesting-limit.js";
import { WHITELIST } from "./whitelist.js";

const require = createRequire(import.meta.url);

function sanitize(html: string): string {
  // Loading it takes 60 ms and 10 MB, and most servers have no HTML.
  const sanitizeHtml: typeof SanitizeHtml = require("sanitize-html");
  return sanitizeHtml(html, { ...WHITELIST, ...nestingLimit() });
}

/**
 * Keeps only what the whitelist allows. Escaping can make the result longer than the input.
 *
 * @throws HtmlTooDeep
 */
export function cleanHtml(html: string): string {
  const once = sanitize(html.toWellFormed().replaceAll("\0", "\ufffd"));
  // Dropping a tag can leave a nesting that parses differently, as in <p><font><div>. A second pass drops no tag,
  // so its result is stable.
  return once === html ? once : sanitize(once);
}
