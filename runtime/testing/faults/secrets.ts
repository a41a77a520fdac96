import type { Stages } from "../../core/stages.js";
import { ROW_GUARDS } from "../../records/row-guards.js";
import { conditionsOf, onSiblings, testedFields } from "../../schema/condition.js";
import { fieldsOf, isValues, own, type Schema, type Values } from "../../schema/schema.js";
import { allFields } from "../../schema/walk.js";
import { MASK } from "../../text/mask.js";
import { FAULTY_HANDLERS, freeText } from "../properties/faulty-handlers.js";
import { MODEL } from "../properties/model.js";
import { queryOf, SECRETS } from "../properties/secrets.js";
import type { Damage } from "../rig/rig.js";
import { looksLike } from "../steps/field-values.js";
import { hasMaskedList } from "../steps/masked-lists.js";
import { type Tested, type TestedTool, touches } from "../tested.js";
import { altering, dropping, type Fault, presenting, showing } from "./fault.js";

const { mask, searchTexts, keepSecrets } = ROW_GUARDS;
const LEAK = /the secret \S+ nowhere in the reply|\*{4} for each secret|the (result|item) .*"\*{4}"/;
const WRONG_WRITE = /invalid_arguments; got ok|the stored fields/;

export function secretFaults({ tools, roles, config }: Tested): Fault[] {
  const shownBy = (some: readonly TestedTool[]): Schema[] =>
    some.flatMap(({ cell, output = {} }) => (cell ? allFields(output) : []));
  const isMasked = shownBy(tools).some(({ secret }) => secret);
  const revealed = shownBy(tools.filter(({ reveals }) => reveals)).flatMap(({ revealTo }) => revealTo?.length ?? []);
  const searched = tools.filter(queryOf).flatMap(({ records }) => records.filter(({ table }) => !table));
  const updates = tools.filter(({ cell }) => cell === "update");
  const takesLabel = ({ records, input }: TestedTool): boolean =>
    records
      .flatMap(({ fields }) => allFields(fields).flatMap(({ secret }) => conditionsOf(secret)))
      .some((test) => !looksLike("credential")(test) && JSON.stringify(input).includes(`"${test.field}":{`));
  // A shorter one is too plain to be looked for.
  const hasKey = allFields(config).some(
    ({ secret, type, maxLength = 0 }) => secret && type === "string" && maxLength >= 8,
  );

  /** Both places that mask, as if the secret fields had other annotations. */
  const masking = (change?: (field: Schema) => Schema): Damage => {
    const altered = altering("secret", change);
    return { ...presenting(altered), rowGuards: { mask: (schema, ...rest) => mask(altered(schema), ...rest) } };
  };
  const ignoring = (what: "secretName" | "credential"): [boolean, Damage] => [
    shownBy(tools).some(({ secret }) => conditionsOf(secret).some(looksLike(what))),
    masking(({ secret }) => ({
      secret: secret === true || conditionsOf(secret).filter((test) => !looksLike(what)(test)),
    })),
  ];
  const unscrubbed: Stages["present"] = (call, ports) =>
    presenting((output) => output).stages?.present?.(call, { ...ports, scrub: undefined });
  const opened = altering("secret", () => ({ secret: undefined, searchable: true }));
  const unconditional = altering("secret", () => ({ secret: true }));

  return [
    ...showing(SECRETS, LEAK, {
      "no masking": [isMasked, masking()],
      "the generator drops secret": [isMasked, dropping("secret")],
      "secrets revealed to every role": [
        revealed.some((count) => count < roles.size),
        masking(({ revealTo }) => ({ revealTo: revealTo && [...roles.keys()] })),
      ],
      "looksLike: secretName ignored": ignoring("secretName"),
      "looksLike: credential ignored": ignoring("credential"),
    }),
    ...showing(SECRETS, /no hit for a secret|nowhere in the reply/, {
      "secrets searchable": [
        searched.some(({ fields }) =>
          allFields(fields).some((field) => field.secret && (field.items ?? field).type === "string"),
        ),
        { rowGuards: { searchTexts: (schema, values) => searchTexts(opened(schema), values) } },
      ],
    }),
    ...showing(SECRETS, new RegExp(`${WRONG_WRITE.source}|nowhere in a field that is not masked`), {
      "relabelling allowed": [
        updates.some(takesLabel),
        { rowGuards: { keepSecrets: (schema, ...rest) => keepSecrets(unconditional(schema), ...rest) } },
      ],
      "a mask takes another item's secret": [
        updates.some(({ input }) => hasMaskedList(input)),
        { rowGuards: { keepSecrets: (schema, was, now) => keepSecrets(schema, was, pairedInOrder(schema, was, now)) } },
      ],
    }),
    ...showing(MODEL, WRONG_WRITE, {
      "a mask overwrites its secret": [
        updates.some((tool) => touches(tool, "secret")),
        { rowGuards: { keepSecrets: (_, __, written) => written } },
      ],
    }),
    ...showing(FAULTY_HANDLERS, /no secret of the config/, {
      "errors not scrubbed": [hasKey, { ports: () => ({ scrub: undefined }) }],
      "results not scrubbed": [hasKey && tools.some(freeText), { stages: { present: unscrubbed } }],
    }),
  ];
}

/** A faulty way to fill the masks in lists: the second item under a label gets the second's secret, whatever else changed. */
function pairedInOrder(schema: Schema, stored: Values | undefined, written: Values, isInList = false): Values {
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
