import { ToolError } from "../../base/tool-error.js";
import type { Answer } from "../../definition/console.js";
import { NoSuchRow } from "../../records/no-such-row.js";
import type { StoredRow } from "../../records/stored-records.js";
import type { Exchange } from "../exchange.js";
import { translator } from "../language.js";
import { wordError } from "../messages.js";
import type { OwnPage } from "../page.js";
import { namesWhere } from "../records/form-controls.js";
import { withBoxes } from "../records/offered-fields.js";
import { RecordForm } from "../records/record-form.js";
import { listPathOf, pathOf, readRow, rightsFor } from "../records/visited-row.js";

export const FORM_PAGES: readonly OwnPage[] = [
  {
    path: "/records/:record/new",
    for: "everyone",
    get(visit) {
      const rights = rightsFor(visit, "create");
      // A link may fill in a field, such as the one that its page lists by.
      const values = visit.query;
      return new RecordForm(visit, rights, rights.create).view({ values, back: listPathOf(visit, rights, values) });
    },
    async post(visit, exchange) {
      const rights = rightsFor(visit, "create");
      const form = new RecordForm(visit, rights, rights.create);
      const back = listPathOf(visit, rights, visit.query);
      return saving(
        exchange,
        form,
        async () => {
          const row = await form.create();
          return rights.read ? pathOf(row) : back;
        },
        async () => ({ back }),
      );
    },
  },
  {
    path: "/records/:record/:id/edit",
    for: "everyone",
    async get(visit) {
      const rights = rightsFor(visit, "update");
      const row = await readRow(visit, rights);
      const form = new RecordForm(visit, rights, rights.update);
      return form.view({ values: withBoxes(form.offered, row.fields), row, back: pathOf(row) });
    },
    async post(visit, exchange) {
      const rights = rightsFor(visit, "update");
      const form = new RecordForm(visit, rights, rights.update);
      return saving(
        exchange,
        form,
        async () => pathOf(await form.update(visit.params.id ?? "")),
        async () => {
          const row = await readRow(visit, rights);
          return { row, back: pathOf(row) };
        },
      );
    },
  },
  {
    // The page asks while the visitor types, so that the rules for secrets and HTML have no copy in its script.
    path: "/records/:record/preview",
    for: "everyone",
    async post(visit) {
      const need = visit.query.edit ? "update" : "create";
      const rights = rightsFor(visit, need);
      const { offered, typed, keys } = new RecordForm(visit, rights, rights[need]);
      const names = (keyword: "secret" | "html") => namesWhere(keyword, offered, typed, keys);
      return { download: "preview.json", body: JSON.stringify({ secret: names("secret"), html: names("html") }) };
    },
  },
];

/** `save` gives the path to go on to. A refusal shows the form again with all that was typed. */
async function saving(
  exchange: Exchange,
  form: RecordForm,
  save: () => Promise<string>,
  around: () => Promise<{ row?: StoredRow; back: string }>,
): Promise<Answer> {
  try {
    return { redirect: await save(), notice: translator(exchange)("Saved.") };
  } catch (error) {
    if (!(error instanceof ToolError) || error instanceof NoSuchRow) throw error;
    return form.view({ values: form.typed, ...(await around()), refusal: { error, ...wordError(exchange, error) } });
  }
}
