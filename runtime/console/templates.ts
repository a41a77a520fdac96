import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import Handlebars, { type HelperOptions } from "handlebars";
import type { Visit } from "../definition/console.js";
import { own } from "../schema/schema.js";
import { ICONS } from "./icons.js";

/** What every template knows of its request, as `@base` and so on. */
export interface Frame {
  readonly base: string;
  readonly csrfToken?: string;
  /** Tells this rendering of a page from every other, so that each of its forms acts once. */
  readonly once: string;
  readonly t: Visit["t"];
}

export type Render = (view: string, data: object, frame: Frame) => string;

const { SafeString, escapeExpression } = Handlebars;

/** Handlebars gives a function its options after however many arguments the template has. */
function withOptions(use: (args: unknown[], hash: Record<string, unknown>, frame: Frame) => unknown) {
  return (...args: unknown[]): unknown => {
    const { hash, data } = args.pop() as HelperOptions;
    return use(args, hash, data);
  };
}

const FUNCTIONS = {
  t: withOptions(([words], hash, { t }) => t(String(words), hash)),
  url: withOptions(([path, ...segments], hash, { base }) => {
    const given = Object.entries(hash).filter(([, value]) => value || value === 0);
    const query = new URLSearchParams(given.map(([name, value]): [string, string] => [name, String(value)]));
    const rest = segments.map((segment) => `/${encodeURIComponent(String(segment))}`).join("");
    return `${base}${path}${rest}${query.size > 0 ? `?${query}` : ""}`;
  }),
  csrf: withOptions((_, __, { csrfToken, once }) => {
    const hidden = (name: string, value?: string) =>
      value ? `<input type="hidden" name="${name}" value="${value}">` : "";
    return new SafeString(hidden("_csrf", csrfToken) + hidden("_once", once));
  }),
  icon: withOptions(([name]) => {
    const outline = own(ICONS, String(name));
    if (!outline) throw new Error(`There is no icon ${name}. The icons are: ${Object.keys(ICONS).join(", ")}.`);
    return new SafeString(`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="${outline}"/></svg>`);
  }),
  time: withOptions(([time], { seconds }) => {
    const text = escapeExpression(String(time));
    const inUtc = `${text.slice(0, seconds ? 19 : 16).replace("T", " ")} UTC`;
    return time ? new SafeString(`<time datetime="${text}"${seconds ? " data-seconds" : ""}>${inUtc}</time>`) : "";
  }),
  dotted: withOptions((steps) => steps.join(".")),
  sum: (a: number, b: number) => a + b,
  eq: (a: unknown, b: unknown) => a === b,
  not: (value: unknown) => !value,
  or: withOptions((values) => values.find(Boolean)),
};

/** The console's views are named `console/NAME`, so that an extension's cannot take their place by accident. */
export function loadTemplates(extensionViews?: URL): Render {
  const handlebars = Handlebars.create();
  handlebars.registerHelper(FUNCTIONS);
  const load = (folder: string, prefix: string): void => {
    for (const file of readdirSync(folder).filter((name) => name.endsWith(".hbs"))) {
      // Indenting a partial would indent the user's text in it too.
      const template = handlebars.compile(readFileSync(join(folder, file), "utf8"), { preventIndent: true });
      handlebars.registerPartial(prefix + basename(file, ".hbs"), template);
    }
  };
  load(fileURLToPath(new URL("./views/", import.meta.url)), "console/");
  if (extensionViews) load(fileURLToPath(extensionViews), "");

  return (view, data, frame) => {
    const template = own(handlebars.partials, view);
    if (!template) throw new Error(`There is no view ${view}. Add ${view}.hbs to the extension's views.`);
    return template(data, { data: { ...frame } });
  };
}
