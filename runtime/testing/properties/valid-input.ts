import { Ajv2020, type ValidateFunction } from "ajv/dist/2020.js";
import { fieldsOf, own, pick, type Values } from "../../schema/schema.js";
import { demand, demandEqual } from "../mismatch.js";
import { unchanged } from "../oracle/model.js";
import { type Property, scenario } from "../property.js";
import { stepsOf } from "../steps/steps.js";
import type { Tested, TestedTool } from "../tested.js";
import { isConstrained, isWriting } from "../tested.js";
import type { Observed } from "../trial.js";
import { noValue } from "./no-value.js";

/** Hand-written code is where a rare input goes wrong. */
const HAND_WRITTEN_SHARE = 12;

const ajv = new Ajv2020({ strict: false, meta: false, validateSchema: false, ownProperties: true });

export const VALID_INPUT: Property = {
  name: "Valid in, valid out",
  scenarios: (tested) =>
    tested.tools.flatMap((tool) => {
      const published = tested.server.catalogue.tools.find(({ name }) => name === tool.name)?.outputSchema;
      const ignored = tested.ignoredArguments.filter((name) => !own(tool.input.properties, name));
      const fits = scenario({
        values: stepsOf(tested, tool),
        share: tool.isHandWritten ? HAND_WRITTEN_SHARE : isHooked(tool) ? HAND_WRITTEN_SHARE / 3 : 1,
        async check(trial, step) {
          const call = await trial.prepare(step);
          const added = Object.fromEntries(step.isLoose ? ignored.map((name) => [name, true]) : []);
          const outcome = await trial.send({ ...call, args: { ...call.args, ...added } });
          const got = pick((outcome.handled?.input ?? {}) as Values, ignored);
          demandEqual("that the handler gets no ignored argument,", {}, got);
          if (outcome.reply.code === "ok") fitsOutput(outcome, published && ajv.compile(published));
          else isFairRefusal(tested, outcome);
        },
      });
      return [fits, noValue(tested, tool)];
    }),
  mustSee: (tested) => tested.tools.map(({ name }) => `a result of ${name}`),
};

function isHooked({ cell, records }: TestedTool): boolean {
  return (cell === "create" || cell === "update") && records.some(({ hooks }) => hooks);
}

function fitsOutput({ reply }: Observed, fits: ValidateFunction | undefined): void {
  if (!fits) return;
  demand(fits(reply.result), `a result that fits the output schema, but ${ajv.errorsText(fits.errors)}`, reply.result);
  demandEqual("the result as text,", reply.result, JSON.parse(reply.text));
}

function isFairRefusal(tested: Tested, outcome: Observed): void {
  const { tool, reply, handled } = outcome;
  demand(handled, "that valid arguments reach the handler", reply.text);
  demand(reply.result === undefined, "a failure without structuredContent", reply.result);
  const fair = [
    ...(tool.refusals ?? []),
    ...((tool.request || tool.sql?.includes(":claims.")) &&
    Object.keys(outcome.claims).length < fieldsOf(tested.claims).length
      ? ["forbidden"]
      : []),
    ...(isWriting(tool) && isConstrained(tested, tool) ? ["forbidden", "conflict"] : []),
  ];
  const isFair = tool.isHandWritten || isHooked(tool) || fair.includes(reply.code);
  demand(isFair, "a result, or a refusal that the spec allows", reply.text);
  if (!tool.external) unchanged(outcome);
}
