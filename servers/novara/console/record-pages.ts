import type { ConsoleExtension } from "toolwright/runtime";
import { type Kind, MARKS, type Vault } from "../kinds.js";
import { LOOKS } from "./lists.js";

type Pages = Exclude<NonNullable<ConsoleExtension["records"]>[string], false>;

/** The tools take these two for other apps' sake, and nothing here draws them. */
const UNUSED = ["iconKey", "fields.canCopy"];

function pagesOf(kind: Kind, { omit = [], ...own }: Pages = {}): Pages {
  const omitted = [...omit, ...UNUSED, ...Object.values(MARKS)];
  return {
    icon: LOOKS[kind].icon,
    listAt: `/items/${kind}`,
    actions: "marks",
    omit: omitted,
    notOffered: UNUSED,
    ...own,
  };
}

/** A tool that moves a memo or rewrites a todo's steps clears its marks or ticks. The owner's edit sends them along. */
export const RECORD_PAGES: Readonly<Record<keyof Vault, Pages>> = {
  memo: pagesOf("memo", {
    details: "memo-fields",
    omit: ["fields"],
    listOf: ({ groupId }) => (groupId ? `/items/memo?group=${encodeURIComponent(String(groupId))}` : undefined),
    alongWith: ({ stored: { isPinned, isStarred } }) => ({ isPinned, isStarred }),
  }),
  todo: pagesOf("todo", {
    details: "todo-steps",
    omit: ["mainText", "subTexts", "checkedStates"],
    alongWith({ stored, origins: { subTexts } }) {
      const [main = false, ...steps] = stored.checkedStates as boolean[];
      return subTexts && { checkedStates: [main, ...subTexts.map((at) => at !== undefined && steps[at] === true)] };
    },
  }),
  note: pagesOf("note"),
  diary: pagesOf("diary", { markdown: ({ format }) => (format === "markdown" ? ["content"] : []) }),
  path: pagesOf("path"),
  group: { icon: "layers", details: "group-memos" },
};
