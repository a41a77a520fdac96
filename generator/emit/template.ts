import { readFileSync } from "node:fs";
import Handlebars from "handlebars";

/** Fills in a file of `templates/`. Nothing is escaped here: each caller knows what its output's language needs. */
export function fillTemplate(name: string, view: object): string {
  const source = readFileSync(new URL(`templates/${name}.hbs`, import.meta.url), "utf8");
  return Handlebars.compile(source, { noEscape: true })(view);
}
