import { join } from "node:path";
import Database from "better-sqlite3";
import { beforeAll, expect, it } from "vitest";
import { newFolder } from "../harness/folders.js";
import { ResidentServer } from "../harness/resident-server.js";
import { Visitor } from "./browserless.js";

// The pages of a spec that has no extension, where the owner and accounts share rows.

const SPEC = `
specVersion: 1
server: { name: safe, version: 1.0.0, http: {} }
records:
  card:
    softDelete: { keep: 7d }
    fields:
      title: { type: string, searchable: true }
      code?: { type: string, maxLength: 5, searchable: true, secret: { looksLike: credential } }
tools:
  get_card: { description: Read a card., read: card }
  find_cards: { description: Find cards., search: card }
  edit_card: { description: Change a card., update: card }
  drop_card: { description: Delete a card., delete: card }
permissions:
  roles:
    clerk: { read: all, update: all }
    keeper: { read: all, delete: all }
  defaultRole: clerk
`;
const server = ResidentServer.ofSpec(join(newFolder({ "spec.yaml": SPEC }), "spec.yaml"));
let owner: Visitor;
let clerk: Visitor;
let keeper: Visitor;

beforeAll(async () => {
  owner = await Visitor.owner(server, (await server.serve()).address);
  clerk = await owner.addAccount("cleo", "clerk");
  keeper = await owner.addAccount("kim", "keeper");
});

function searchTextsWith(word: string): unknown {
  const store = new Database(join(server.data, "store.db"), { readonly: true });
  const count = store.prepare("select count(*) from tw_text_card where text like ?").pluck().get(`%${word}%`);
  store.close();
  return count;
}

it("keeps a value that the owner hid from an account, whatever its form sends", async () => {
  const { path } = await owner.submit("/records/card/new", {
    title: "Shed",
    code: "tulip",
    "code:hidden.checked": "on",
  });
  const form = await clerk.open(`${path}/edit`);
  expect(form.html).not.toMatch(/tulip|code:hidden/);
  const { text } = await clerk.submit(`${path}/edit`, { title: "Barn", code: "****", "code:hidden.shown": "" });
  expect(text).toMatch(/Barn.*Hidden from your role/s);
  expect(searchTextsWith("tulip")).toBe(0);
  expect((await owner.open(`${path}/edit`)).html).toMatch(/value="tulip".*code:hidden.checked" checked/s);
});

it("deletes a row of the bin for good, with its search text, for whoever may delete", async () => {
  const { path } = await owner.submit("/records/card/new", { title: "Expired" });
  const binned = path.replace("/records", "/bin");
  expect((await keeper.post(`${binned}/delete`)).status).toBe(404);
  await keeper.submit(`${path}/delete`);
  expect([(await clerk.open(binned)).status, (await clerk.post(`${binned}/delete`)).status]).toEqual([403, 403]);
  expect([(await keeper.open(binned)).status, searchTextsWith("expired")]).toEqual([200, 1]);
  expect((await keeper.submit(`${binned}/delete`)).text).toContain("The recycle bin is empty");
  expect(searchTextsWith("expired")).toBe(0);
  const entry = { caller: "kim (console)", tool: "console.purge", target: "Expired", outcome: "ok" };
  expect(await server.json(["audit"])).toContainEqual(expect.objectContaining(entry));
});

it("gives a title of spaces something to click", async () => {
  const { path } = await owner.submit("/records/card/new", { title: "   " });
  expect((await owner.open("/records/card")).html).toContain(`href="${path}">Untitled</a>`);
});
