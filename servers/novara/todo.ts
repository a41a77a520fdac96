import type { Hook } from "../../generated/novara/records/todo.js";

/** There is one flag for `mainText`, and then one for each of `subTexts`. New steps start the list afresh. */
const uncheckNewSteps: Hook = ({ before, after, input }) => {
  if (before && input.subTexts === undefined) return after;
  return { ...after, checkedStates: [after.mainText, ...(after.subTexts ?? [])].map(() => false) };
};

export default uncheckNewSteps;
