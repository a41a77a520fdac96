import type { Hook } from "../../generated/novara/records/memo.js";

/** A star or a pin marks a memo's place within its group, so it does not follow the memo to another. */
const unmarkWhenMoved: Hook = ({ before, after }) =>
  before && before.groupId !== after.groupId ? { ...after, isPinned: false, isStarred: false } : after;

export default unmarkWhenMoved;
