import MarkdownIt from "markdown-it";
import type { Answer, ConsolePage, ExtensionContext, Stored, Visit } from "toolwright/runtime";
import { everyRow } from "../every-row.js";
import { KINDS, type Kind, type Vault } from "../kinds.js";

const PAGE = 50;
const AMONG_PINNED = "pinned:";
const PREVIEW_LENGTH = 300;

export const LOOKS: Readonly<Record<Kind, { one: string; label: string; icon: string; hint: string }>> = {
  memo: {
    one: "Memo",
    label: "Memos",
    icon: "key",
    hint: "Keep accounts, cards and keys here. AI clients see their secrets masked.",
  },
  todo: {
    one: "Todo",
    label: "Todos",
    icon: "ticked",
    hint: "Write down what is to be done, and tick it off step by step.",
  },
  note: { one: "Note", label: "Notes", icon: "file", hint: "Keep any text that you want to find again." },
  diary: { one: "Diary entry", label: "Diary", icon: "book", hint: "Write about your day, in Markdown or HTML." },
  path: { one: "Path", label: "Paths", icon: "folder", hint: "Remember where a file or a folder is." },
};

interface List {
  readonly path: string;
  readonly label: string;
  readonly icon: string;
  readonly hint: string;
  readonly kind?: Kind;
  readonly isStarred?: true;
}

const LISTS: readonly List[] = [
  { path: "/items", label: "All items", icon: "grid", hint: "Add something yourself, or let an AI client do it." },
  {
    path: "/items/starred",
    label: "Starred",
    icon: "star",
    hint: "Star an item, and it is listed here.",
    isStarred: true,
  },
  ...KINDS.map((kind) => ({ ...LOOKS[kind], path: `/items/${kind}`, kind })),
];

export const LIST_PAGES: readonly ConsolePage[] = LISTS.map((list) => ({
  path: list.path,
  for: "owner",
  navigation: list,
  get: (visit, context) => showList(list, visit, context),
}));

async function showList(list: List, { query, t }: Visit, context: ExtensionContext): Promise<Answer> {
  const records = context.records<Vault>();
  const { kind, isStarred } = list;
  const kinds: readonly Kind[] = kind ? [kind] : KINDS;
  const groups = new Map<string, string>();
  for await (const { id, title } of everyRow(records, "group")) groups.set(id, title);
  // A memo may still name a group that was deleted.
  const groupId = kind === "memo" && groups.has(query.group ?? "") ? query.group : undefined;

  // The pinned items come first, so a page is the rest of them and then the start of the others.
  const pageOf = (isPinned: boolean, cursor?: string) =>
    records.list(kinds, { query: query.q?.trim(), where: { isPinned, isStarred, groupId }, limit: PAGE, cursor });
  const { cursor = AMONG_PINNED } = query;
  const pinned = cursor.startsWith(AMONG_PINNED) ? await pageOf(true, cursor.slice(AMONG_PINNED.length)) : undefined;
  const others = pinned?.nextCursor ? undefined : await pageOf(false, pinned ? undefined : cursor);

  const items = [...(pinned?.items ?? []), ...(others?.items ?? [])].map((row) => ({
    ...row,
    ...LOOKS[row.record],
    preview: row.snippet ?? previewOf(row)?.slice(0, PREVIEW_LENGTH),
    group: row.record === "memo" && groups.get(row.fields.groupId ?? ""),
    steps: row.record === "todo" && {
      done: row.fields.checkedStates.filter(Boolean).length,
      all: row.fields.checkedStates.length,
    },
  }));
  return {
    view: "items",
    title: t(list.label),
    data: {
      ...list,
      query,
      groupId,
      groupName: groups.get(groupId ?? ""),
      items,
      creatable: isStarred ? [] : kinds.map((record) => ({ record, ...LOOKS[record] })),
      groups: kind === "memo" && [...groups].reverse().map(([id, name]) => ({ id, name })),
      cursor: others ? others.nextCursor : `${AMONG_PINNED}${pinned?.nextCursor}`,
    },
  };
}

/** Nothing that may be a secret, and no markup. */
function previewOf(row: Stored<Vault, Kind>): string | undefined {
  switch (row.record) {
    case "memo":
      return row.fields.fields?.map(({ label }) => label).join(" · ");
    case "todo":
      return row.fields.mainText;
    case "path":
      return row.fields.path;
    case "note":
      return row.fields.content;
    case "diary":
      return row.fields.format === "html" ? undefined : wordsIn(row.fields.content.slice(0, PREVIEW_LENGTH));
  }
}

const markdown = new MarkdownIt();

function wordsIn(text: string): string {
  const blocks = markdown.parse(text, {}).map(({ children }) => children ?? []);
  return blocks
    .map((parts) => parts.map(({ type, content }) => (type.endsWith("break") ? " " : content)).join(""))
    .join(" ");
}
