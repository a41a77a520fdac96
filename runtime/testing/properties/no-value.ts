import type { Schema, Values } from "../../schema/schema.js";
import { isRequired } from "../inputs/json-schema.js";
import { fitsText } from "../inputs/texts.js";
import { demand, demandEqual } from "../mismatch.js";
import { rewritten } from "../oracle/view.js";
import { type Scenario, scenario } from "../property.js";
import { stepsOf } from "../steps/steps.js";
import type { Tested, TestedTool } from "../tested.js";

const SPELLINGS = [null, "", "null"] as const;
type Spelling = (typeof SPELLINGS)[number];

/** How far into objects the arguments are replaced. */
const DEPTHS = [0, 1, 2];

/** Gives a field's new value. `undefined` leaves it out. */
type Change = (field: Schema, value: unknown, isOptional: boolean) => unknown;

/**
 * Sends null, "" and "null" for every argument that takes it as no value. The handler must get what it gets when they
 * are left out, or null where `keepNull` says so.
 */
export function noValue(tested: Tested, tool: TestedTool): Scenario {
  return scenario({
    values: stepsOf(tested, tool),
    share: 0.1,
    async check(trial, step) {
      const valid = await trial.prepare({ ...step, isLoose: false });
      const handlerGets = async (args: Values): Promise<Values> => {
        const { handled, reply } = await trial.send({ ...valid, args });
        demand(handled, "that these arguments reach the handler", reply.text);
        await trial.reset();
        return handled.input as Values;
      };
      for (const [depth, sent] of DEPTHS.flatMap((depth) => SPELLINGS.map((sent) => [depth, sent] as const))) {
        const isUpdate = tool.cell === "update" && depth === 0;
        const changed = (values: Values, change: Change): Values =>
          rewritten(tool.input, values, (value, field, at) =>
            at.depth === depth ? change(field, value, !isRequired(at.schema, at.name)) : value,
          );
        let count = 0;
        const spelled = changed(valid.args, (field, value, isOptional) => {
          if (!isKeptNull(field, sent) && !(isOptional && isAbsent(field, sent, isUpdate))) return value;
          count++;
          return sent;
        });
        if (count === 0) continue;
        trial.retell();
        const leftOut = changed(valid.args, (field, value, isOptional) =>
          isOptional && isAbsent(field, sent, isUpdate) ? undefined : value,
        );
        const expected = changed(await handlerGets(leftOut), (field, value) =>
          isKeptNull(field, sent) ? null : value,
        );
        demandEqual("that the handler gets", expected, await handlerGets(spelled));
      }
    },
  });
}

function isKeptNull(field: Schema, sent: Spelling): boolean {
  return field.keepNull === true && (sent === null || (sent === "null" && !holds(field, sent)));
}

function isAbsent(field: Schema, sent: Spelling, isUpdate: boolean): boolean {
  if (isKeptNull(field, sent)) return false;
  if (sent === null || (sent === "" && field.emptyIsAbsent)) return true;
  const isBlanking = isUpdate && sent === "" && (field.notBlank || field.minLength);
  return !isBlanking && !holds(field, sent);
}

function holds(field: Schema, text: string): boolean {
  if (field.anyOf) return field.anyOf.some((form) => holds(form, text));
  return field.type === undefined || (field.type === "string" && fitsText(field, text));
}
