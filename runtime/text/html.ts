export { cleanHtml } from "./html/clean-html.js";
export { htmlText } from "./html/html-text.js";
export { HtmlTooDeep } from "./html/nesting-limit.js";
