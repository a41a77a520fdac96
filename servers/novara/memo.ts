import type { Hook } from "../../generated/novara/records/memo.js";

/**
 * A star or a pin marks a memo's place within its group, so it does not follow the memo to another,
 * unless the owner, who alone can, sends it along.
 */
const unmarkWhenMoved: Hook = ({ before, after, input: { isPinned = false, isStarred = false } }) =>
  before && before.groupId !== after.groupId ? { ...after, isPinned, isStarred } : after;

export default unmarkWhenMoved;
