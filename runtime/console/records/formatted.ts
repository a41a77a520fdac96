import MarkdownIt from "markdown-it";
import sanitizeHtml from "sanitize-html";
import { WHITELIST } from "../../text/html/whitelist.js";
import { cleanHtml } from "../../text/html.js";

const HTML_TAGS = WHITELIST.allowedTags || [];
const MARKDOWN_TAGS = [...HTML_TAGS, "table", "thead", "tbody", "tr", "th", "td"];

// HTML in Markdown stays text, so that nothing of what was written goes missing.
const markdown = new MarkdownIt({ html: false, breaks: true, linkify: true });
markdown.linkify.set({ fuzzyLink: false });

/** Stored HTML is cleaned again, since a `table:` record's never was. */
export function formattedHtml(html: string): string {
  return inert(cleanHtml(html), { allowedTags: HTML_TAGS, allowedSchemesAppliedToAttributes: [] });
}

export function formattedMarkdown(text: string): string {
  return inert(markdown.render(text), {
    allowedTags: MARKDOWN_TAGS,
    allowedSchemes: ["http", "https", "mailto", "ftp"],
    allowedSchemesByTag: { img: ["data"] },
    allowProtocolRelative: false,
  });
}

/**
 * Takes away classes, which could dress the text as the console, and outside images, which would tell their site that
 * it was read. The policy allows no `style` attribute, so the console's script applies that.
 */
function inert(html: string, options: sanitizeHtml.IOptions): string {
  return sanitizeHtml(html, {
    ...options,
    allowedAttributes: {
      "*": ["data-style"],
      a: ["href", "title", "rel", "target"],
      img: ["src", "width", "height", "alt", "title"],
      ol: ["start"],
    },
    transformTags: {
      "*": (tagName, { style, ...attribs }): sanitizeHtml.Tag => {
        const { src = "", alt } = attribs;
        const link = { rel: "noopener noreferrer", target: "_blank" };
        if (tagName === "img" && !/^data:/i.test(src)) return { tagName, attribs: { alt: alt || src } };
        return {
          tagName,
          attribs: { ...attribs, ...(style && { "data-style": style }), ...(tagName === "a" && link) },
        };
      },
    },
  });
}
