import type { IOptions, Transformer } from "sanitize-html";

const SCHEMES = new Set(["http", "https", "mailto", "ftp"]);
const INLINE_IMAGE = /^data:image\/(?:png|jpeg|gif|webp)[;,]/i;

// No value can hold a quote, an escape, a comment or url(), so there is nothing for a browser to read differently.
const COLOR = /^(?:#[\da-f]{3,8}|[a-z]+|(?:rgba?|hsla?|hwb|(?:ok)?(?:lab|lch))\([\da-z.,%/+ -]*\))$/i;
const STYLES = new Map([
  ["color", COLOR],
  ["background-color", COLOR],
  ["text-align", /^(?:left|right|center|justify|start|end)$/i],
]);

function isAllowedAddress(address: string): boolean {
  // Browsers skip control characters in an address, so "java\tscript:" is a scheme.
  const squeezed = address.replace(/[^!-\uffff]/g, "");
  const scheme = /^([a-z][a-z\d+.-]*):/i.exec(squeezed)?.[1];
  return scheme === undefined ? !/^[/\\]{2}/.test(squeezed) : SCHEMES.has(scheme.toLowerCase());
}

function allowedStyle(style: string): string {
  return style
    .split(";")
    .flatMap((declaration) => {
      const [name = "", ...rest] = declaration.split(":");
      const property = name.trim().toLowerCase();
      const value = rest
        .join(":")
        .replace(/!important/i, "")
        .trim();
      return STYLES.get(property)?.test(value) ? [`${property}:${value}`] : [];
    })
    .join(";");
}

const filterValues: Transformer = (tagName, { href, src, style, ...attribs }) => ({
  tagName,
  attribs: {
    ...(href && isAllowedAddress(href) ? { href } : {}),
    ...(src && (isAllowedAddress(src) || INLINE_IMAGE.test(src.trim())) ? { src } : {}),
    ...attribs,
    ...(style ? { style: allowedStyle(style) } : {}),
  },
});

export const WHITELIST: IOptions = {
  allowedTags: "b strong i em u s span div br p img ul ol li a pre code hr blockquote h1 h2 h3 h4 h5 h6".split(" "),
  allowedAttributes: {
    "*": ["class", "style"],
    a: ["href", "title", "target", "rel"],
    img: ["src", "width", "height", "alt", "title"],
  },
  nonTextTags: ["script", "style", "template", "title", "textarea", "option", "xmp"],
  // Values are filtered here instead of by the library, whose address check is quadratic in the number of comments
  // in an address and cannot tell one kind of data: from another.
  transformTags: { "*": filterValues },
  allowedSchemesAppliedToAttributes: [],
  parseStyleAttributes: false,
};
