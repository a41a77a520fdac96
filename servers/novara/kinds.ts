import { ToolError } from "toolwright/runtime";
import type { Fields as Diary } from "../../generated/novara/records/diary.js";
import type { Fields as Group } from "../../generated/novara/records/group.js";
import type { Fields as Memo } from "../../generated/novara/records/memo.js";
import type { Fields as Note } from "../../generated/novara/records/note.js";
import type { Fields as Path } from "../../generated/novara/records/path.js";
import type { Fields as Todo } from "../../generated/novara/records/todo.js";

/** Each record's fields, by its name. */
export interface Vault {
  memo: Memo;
  todo: Todo;
  note: Note;
  diary: Diary;
  path: Path;
  group: Group;
}

export const KINDS = ["memo", "todo", "note", "diary", "path"] as const;

export type Kind = (typeof KINDS)[number];

export function kindOf(name: string | undefined): Kind {
  const kind = KINDS.find((each) => each === name);
  if (kind) return kind;
  throw new ToolError("invalid_arguments", `The type is one of: ${KINDS.join(", ")}.`);
}

/** The field behind each of the owner's marks. */
export const MARKS = { star: "isStarred", pin: "isPinned" } as const;
