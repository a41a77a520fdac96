import { onSiblings, testedFields } from "../schema/condition.js";
import { fieldsOf, isValues, own, type Schema, type Values } from "../schema/schema.js";
import { MASK } from "../text/mask.js";

/** A faulty way to fill the masks in lists: the second item under a label gets the second's secret, whatever else changed. */
export function pairedInOrder(schema: Schema, stored: Values | undefined, written: Values, isInList = false): Values {
  const result = { ...written };
  for (const [name, field] of fieldsOf(schema)) {
    const [value, earlier] = [own(written, name), own(stored, name)];
    if (Array.isArray(value) && Array.isArray(earlier)) {
      const item = field.items ?? {};
      const labels = fieldsOf(item).flatMap(([inner, { secret }]) => testedFields(onSiblings(secret, inner)));
      const waiting = [...earlier];
      result[name] = value.map((each, index) => {
        if (!isValues(each)) return field.secret && each === MASK ? (earlier[index] ?? each) : each;
        const at = waiting.findIndex((other) => labels.every((label) => own(other, label) === own(each, label)));
        return at === -1 ? each : pairedInOrder(item, waiting.splice(at, 1)[0], each, true);
      });
    } else if (isValues(value) && isValues(earlier)) result[name] = pairedInOrder(field, earlier, value, isInList);
    else if (isInList && field.secret && value === MASK) result[name] = earlier ?? value;
  }
  return result;
}
