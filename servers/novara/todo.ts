import type { Hook } from "../../generated/novara/records/todo.js";

/**
 * There is one flag for `mainText`, and then one for each of `subTexts`. New steps start the list afresh,
 * unless the owner, who alone can, sends their flags with them.
 */
const uncheckNewSteps: Hook = ({ before, after, input }) => {
  const isTicked = input.checkedStates?.length === 1 + (after.subTexts?.length ?? 0);
  if (isTicked || (before && input.subTexts === undefined && input.checkedStates === undefined)) return after;
  return { ...after, checkedStates: [after.mainText, ...(after.subTexts ?? [])].map(() => false) };
};

export default uncheckNewSteps;
