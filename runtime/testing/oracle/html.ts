import { type DefaultTreeAdapterTypes, parseFragment } from "parse5";

type Node = DefaultTreeAdapterTypes.Node;

// The manual's whitelist, written out again so that a slip in the runtime's copy shows.
const TAGS = /^(b|strong|i|em|u|s|span|div|br|p|img|ul|ol|li|a|pre|code|hr|blockquote|h[1-6])$/;
const ATTRIBUTES = /^(\w+ (class|style)|a (href|title|target|rel)|img (src|width|height|alt|title))$/;
const DECLARATION = /^\s*((color|background-color|text-align)\s*:(?!.*(url|expression))[^\\"'*]*)?$/i;
const PAGE = "https://page.invalid/";

function nodesOf(node: Node): Node[] {
  return [node, ...("childNodes" in node ? node.childNodes.flatMap(nodesOf) : [])];
}

/** All that a browser would find in `html` and that the whitelist does not allow. */
export function offWhitelist(html: string): string[] {
  return nodesOf(parseFragment(html)).flatMap((node) => {
    if (node.nodeName === "#comment") return "a comment";
    if (!("tagName" in node)) return [];
    if (!TAGS.test(node.tagName)) return `<${node.tagName}>`;
    return node.attrs
      .filter(({ name, value }) => !ATTRIBUTES.test(`${node.tagName} ${name}`) || !isHarmless(name, value))
      .map(({ name, value }) => `<${node.tagName} ${name}="${value}">`);
  });
}

function isHarmless(attribute: string, value: string): boolean {
  if (attribute === "style") return value.split(";").every((declaration) => DECLARATION.test(declaration));
  if ((attribute !== "href" && attribute !== "src") || !URL.canParse(value, PAGE)) return true;
  if (!URL.canParse(value)) return new URL(value, PAGE).href.startsWith(PAGE);
  const { href } = new URL(value);
  return (
    /^(https?|mailto|ftp):/.test(href) || (attribute === "src" && /^data:image\/(png|jpeg|gif|webp)[;,]/i.test(href))
  );
}

/** The runs of text between tags. */
export function textRuns(html: string): string[] {
  return nodesOf(parseFragment(html)).flatMap((node) => ("value" in node ? node.value : []));
}
