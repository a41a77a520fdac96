/** A sound server that uses what the three real ones do not. */
export const EVERY_KEYWORD = {
  "spec.yaml": `
specVersion: 1
server:
  name: studio
  version: 1.0.0
  protocols: [2025-11-25, 2026-07-28]
  http: { strictAccept: true }
  ignoredArguments: [toolCallId, traceId]
  pipe: {}
  extension: ./extension.ts
  config:
    key: { type: string, env: STUDIO_KEY, secret: true }
    url: { type: string, env: STUDIO_URL, format: uri }
    retries: { type: integer, env: STUDIO_RETRIES, minimum: 1, maximum: 5 }
types:
  login:
    site: { type: string, searchable: true, clip: 6 }
    kind: { enum: [open, closed], default: closed }
    pass: { type: string, secret: { field: kind, is: [closed] }, revealTo: [admin] }
    notes?: { type: string, html: true, searchable: true }
  entry:
    label: { type: string, searchable: true }
    value: { type: string, searchable: true, secret: [{ field: label, looksLike: secretName }, { looksLike: credential }] }
  door:
    name: { enum: [front, back] }
    code: { type: string, secret: true }
    isUsed?: boolean
    entries?: { type: "entry[]", maxItems: 4 }
records:
  folder:
    owned: true
    key: folderId
    titleField: name
    fields:
      name: { type: string, minLength: 2, maxLength: 12, searchable: true, summary: true, clip: 8 }
      rank?: { type: number, minimum: -1.5, summary: true, nullable: true }
  card:
    owned: true
    softDelete: true
    hooks: ./card.ts
    fields:
      title: { type: string, notBlank: true, summary: true, searchable: true }
      constructor?: { type: string, pattern: "^(?=.*\\\\d)[a-z0-9]{3,8}$", summary: true }
      folder?: { type: string, references: folder, summary: true }
      also?: { type: "string[]", references: folder, maxItems: 3 }
      due?: { type: string, format: date-time, summary: true }
      pin?: { type: integer, minimum: 1000, maximum: 9999, secret: true }
      number?: { type: string, pattern: "^[0-9]{16}$", secret: true, summary: true }
      codes?: { type: "string[]", secret: true, maxItems: 4 }
      main?: login
      logins?: { type: "login[]", maxItems: 5 }
      doors?: { type: "door[]", maxItems: 4 }
      hints?: { type: "string[]", secret: { looksLike: credential }, maxItems: 4 }
      text: { type: string, default: "", clip: 20, maxLength: 400 }
      labels?: { values: { fields: { weight: integer, hint?: string } } }
      extra?: { fields: { any: any, grid: "number[][]", gap: { anyOf: [{ type: number }, { enum: [auto] }] } } }
      touchedAt: { type: number, readOnly: true }
  shelf:
    table: shelves
    key: number
    ownerField: holder
    fields:
      number: { type: integer, minimum: 1, maximum: 12 }
      title: { type: string, maxLength: 50, summary: true, searchable: true }
tools:
  add_folder: { description: Add., create: folder }
  rename_folder: { description: Change., update: folder, clearable: true }
  drop_folder: { description: Delete., delete: folder }
  folders: { description: List., list: folder, order: name, filters: { from: { atLeast: name }, q: { matches: true } } }
  ranked: { description: List., list: folder, order: -rank, filters: { upTo: { atMost: rank } } }
  add_card: { description: Add., create: card }
  edit_card: { description: Change., update: card, clearable: true }
  card: { description: Read., read: card, window: text }
  due: { description: List., list: card, order: due, filters: { folder: { equals: folder }, after: { atLeast: due } } }
  drop: { description: Delete., delete: [card, folder] }
  everything: { description: List., list: [card, folder] }
  find: { description: Search., search: [card, folder] }
  add_shelf: { description: Add., create: shelf }
  edit_shelf: { description: Change., update: shelf }
  drop_shelf: { description: Delete., delete: shelf }
  shelves: { description: List., list: shelf, order: number, filters: { q: { matches: true } } }
  copy:
    description: Copy a card's title to a new folder.
    handler: ./copy.ts
    needs: [read:card, create:folder]
    input:
      cardId: { type: string, format: uuid }
      code?: { type: string, secret: true }
      due?: { type: integer, keepNull: true }
      data?: object
    output: { folderId: string, title: { type: string, clip: 3 }, number?: string, code?: { type: string, secret: true } }
  hello: { description: Greet., handler: ./hello.ts, needs: [] }
  bill:
    description: Ask the service.
    handler: ./bill.ts
    external: true
    needs: [update:invoice]
    input: { amount: { type: number, exclusiveMinimum: 0 } }
    output: { echo: string }
resources:
  card: { description: A card., uri: "studio://cards/{id}", tool: card }
  greeting: { description: A greeting., uri: "studio://hello", tool: hello, needs: [read:folder] }
prompts:
  file:
    description: File a card.
    needs: [read:folder]
    input: { cardId: string, copies?: { type: integer, minimum: 1 } }
    messages: [{ resource: "studio://cards/{cardId}" }, { role: assistant, text: "I will file {copies}." }]
permissions:
  resources: [folder, card, shelf, invoice]
  roles:
    guest: { read: [folder] }
    admin: { read: all, create: all, update: all, delete: all }
  defaultRole: guest
  switches:
    deletes: { guards: delete, default: false }
    cards: { guards: [read:card, update:invoice], default: true }
  rateLimit: { calls: 3, per: 1d }
`,
  "card.ts": `
import { ToolError } from "toolwright/runtime";
export default ({ after }) => {
  if (after.title.startsWith("%")) throw new ToolError("forbidden", "Not that title.");
  after.touchedAt = performance.now();
};`,
  "copy.ts": `
export default async ({ cardId, code }, { records }) => {
  const { title, number } = await records.card.read(cardId);
  return { ...(await records.folder.create({ name: "copy" })), title, number, code };
};`,
  "hello.ts": `export default () => { console.log("greeted"); return [{ type: "text", text: "Hello." }]; };`,
  "bill.ts": `
export default async (_, { fetch, config }) => ({
  echo: await (await fetch(config.url, { headers: { key: config.key } })).text(),
});`,
  "extension.ts": `
export default {
  migrations: [{
    name: "shelves",
    up: (db, { key, integer, text }) => db.schema.createTable("shelves")
      .addColumn("holder", key).addColumn("number", integer).addColumn("title", text)
      .addPrimaryKeyConstraint("shelves_key", ["holder", "number"]).execute(),
  }],
  testing: { fetch: async (url, init) => new Response(new Request(url, init).headers.get("key")) },
};`,
};
