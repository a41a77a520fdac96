import { type DefaultTreeAdapterTypes as Html, parse } from "parse5";
import type { Visitor } from "./browserless.js";

type Page = Awaited<ReturnType<Visitor["send"]>>;

/** Names that Chinese writes in Latin letters too. */
const NAMES =
  /\b(AI|MCP|HTML|HTTPS?|OPML|RSS|Atom|XML|JSON( Feed)?|Markdown|UTC|[KM]i?B|Helpdesk|API Key|WiFi|Novara|Raindrop|English|Claude( Code| Desktop)?|Cursor|VS Code|Codex|Enter|Shift|Ctrl)\b/g;
/** Addresses, ids, flags, and the names of files and tools. */
const CODE = /&lt;|\w+:\/\/\S*|--[\w-]+|[\w~/.-]*\w[._]\w[\w./-]*|\b[\da-f-]{12,}\b|\dT\d[\d:]*Z/g;
const NOT_PROSE = new Set(["script", "style", "code", "pre", "kbd"]);
const SPOKEN = /^(title|placeholder|alt|label|aria-(label|description|valuetext))$/;
/** These would end the visit, or its language. */
const LEAVES = /^\/(language|sign-out|security\/lock)|\/(disable|remove)$/;
const WRONG_TEXTS = [" ", "错", "错".repeat(1200)];

const attribute = ({ attrs }: Html.Element, name: string) => attrs.find((each) => each.name === name)?.value;
const shapeOf = (path: string) => path.replace(/[\da-f-]{12,}/g, "ID").replace(/(before|after|cursor)=[^&]*/, "$1");

function childrenOf(node: Html.Node): Html.Node[] {
  return "content" in node ? node.content.childNodes : "childNodes" in node ? node.childNodes : [];
}

function elementsIn(node: Html.Node, tags: RegExp): Html.Element[] {
  const inner = childrenOf(node).flatMap((child) => elementsIn(child, tags));
  return "tagName" in node && tags.test(node.tagName) ? [node, ...inner] : inner;
}

function textsIn(node: Html.Node): string[] {
  if ("value" in node) return [node.value];
  if (!("tagName" in node)) return childrenOf(node).flatMap(textsIn);
  // A technical detail is code too, but it is there because a message had no translation.
  if (NOT_PROSE.has(node.tagName) && attribute(node, "lang") !== "en") return [];
  if (node.tagName === "select" && attribute(node, "name") === "tool") return [attribute(node, "aria-label") ?? ""];
  const spoken = node.attrs.filter(
    ({ name, value }) => SPOKEN.test(name) || (name.startsWith("data-") && /^[A-Z][a-z]+( [a-z]|\.?$)/.test(value)),
  );
  return [...spoken.map(({ value }) => value), ...childrenOf(node).flatMap(textsIn)];
}

/** Each text of a page that has an English word: what is seen, what is read aloud, and what a script may show. */
export function englishIn(html: string): string[] {
  const texts = textsIn(parse(html)).map((text) => text.trim());
  return texts.filter((text) => /[a-z]{2}/i.test(text.replace(CODE, "").replace(NAMES, "")));
}

/** Goes through a console by its own links and forms, and notes the English on every page. */
export class ChineseReader {
  /** Each English text, and the first place that had it. */
  readonly english = new Map<string, string>();
  readonly statuses = new Set<number | undefined>();
  readonly shapes = new Set<string>();

  read(page: Page): Page {
    this.statuses.add(page.status);
    this.shapes.add(shapeOf(page.path).replace(/\?.*/, ""));
    if (!page.headers["content-type"]?.startsWith("text/html")) return page;
    for (const text of englishIn(page.html)) if (!this.english.has(text)) this.english.set(text, shapeOf(page.path));
    return page;
  }

  /** Opens up to three pages of each kind, and returns them. */
  async crawl(visitor: Visitor): Promise<Page[]> {
    const [paths, pages] = [new Set(["/"]), [] as Page[]];
    for (const path of paths) {
      if (pages.filter((page) => shapeOf(page.path) === shapeOf(path)).length >= 3) continue;
      const page = this.read(await visitor.open(path));
      pages.push(page);
      for (const element of elementsIn(parse(page.html), /^(a|form)$/)) {
        const isSearch = element.tagName === "form" && attribute(element, "method") !== "post";
        const target = attribute(element, isSearch ? "action" : "href")?.split("#")[0];
        if (target?.startsWith("/")) paths.add(isSearch ? `${target}?q=%E6%97%A0&hours=1&outcome=failed` : target);
      }
    }
    return pages;
  }

  /** Fills each kind of form with wrong texts. Then presses each kind of button in two tabs, of which one is stale. */
  async misuse(visitor: Visitor): Promise<void> {
    const kinds = new Map<string, { path: string; action: string; isTyped: boolean }>();
    for (const { path, html } of await this.crawl(visitor)) {
      for (const form of formsIn(html, path))
        if (!LEAVES.test(form.action)) kinds.set(`${shapeOf(form.action)} ${form.isTyped}`, { path, ...form });
    }
    for (const { path, action, isTyped } of [...kinds.values()].sort((a, b) => Number(b.isTyped) - Number(a.isTyped))) {
      const opened = async () =>
        formsIn((await visitor.open(path)).html, path).find(
          (form) => form.action === action && form.isTyped === isTyped,
        );
      const send = async (form: Form | undefined, text: string) => form && this.#send(visitor, form, path, text);
      if (isTyped) for (const text of WRONG_TEXTS) await send(await opened(), text);
      else for (const form of [await opened(), await opened()]) await send(form, "");
    }
  }

  async #send(visitor: Visitor, { action, controls }: Form, from: string, text: string): Promise<void> {
    const values = Object.fromEntries(controls.map(([name, value]) => [name, value ?? text]));
    const reply = await visitor.post(action, values, { referer: visitor.address + from, accept: "text/html" });
    const { location } = reply.headers;
    const next = location && new URL(location, visitor.address);
    this.read(next ? await visitor.open(next.pathname + next.search) : reply);
  }
}

interface Form {
  readonly action: string;
  /** One without a value takes text. */
  readonly controls: readonly (readonly [name: string, value: string | undefined])[];
  readonly isTyped: boolean;
}

function formsIn(html: string, path: string): Form[] {
  const posted = elementsIn(parse(html), /^form$/).filter((form) => attribute(form, "method") === "post");
  return posted.map((form) => {
    const controls = elementsIn(form, /^(input|textarea|select)$/).flatMap((control): Form["controls"] => {
      const [name, type = ""] = [attribute(control, "name"), attribute(control, "type")];
      const chosen = control.tagName === "select" ? elementsIn(control, /^option$/).at(-1) : undefined;
      const isFixed = chosen || /^(hidden|checkbox|radio)$/.test(type);
      return name
        ? [
            [
              name,
              isFixed ? (attribute(chosen ?? control, "value") ?? (chosen ? textsIn(chosen).join("") : "")) : undefined,
            ],
          ]
        : [];
    });
    const isTyped = controls.some(([, value]) => value === undefined);
    return { action: attribute(form, "action") ?? path, controls, isTyped };
  });
}
