import { STAGES, type Stages } from "../../core/stages.js";
import { repairInput } from "../../guards/repair-input.js";
import { isAnyJson } from "../../schema/members.js";
import { fieldsOf, type Values } from "../../schema/schema.js";
import { allFields } from "../../schema/walk.js";
import { isRequired } from "../inputs/json-schema.js";
import { CLIPPING } from "../properties/clipping.js";
import { FAULTY_HANDLERS } from "../properties/faulty-handlers.js";
import { HTML, takesHtml } from "../properties/html.js";
import { INVALID_INPUT } from "../properties/invalid-input.js";
import { VALID_INPUT } from "../properties/valid-input.js";
import { has, IGNORED_BY_DEFAULT, type Tested } from "../tested.js";
import { altering, type Fault, feeding, presenting, showing, skipping } from "./fault.js";

/** Faults in what goes into a handler, and in what comes out. */
export function valueFaults({ tools, ignoredArguments }: Tested): Fault[] {
  const given = tools.flatMap(({ input }) =>
    fieldsOf(input).map(([name, field]) => ({ ...field, isOptional: !isRequired(input, name) })),
  );
  const notText = given.filter(({ type = "string" }) => type !== "string");
  const isChecked = tools.some(
    ({ output }) => !output || allFields(output).some(({ type, secret }) => type && !secret),
  );
  const isCut = tools
    .flatMap(({ cell, output, records }) => (cell && has(output, "clip") ? records : []))
    .flatMap(({ fields }) => allFields(fields))
    .some(({ clip, maxLength, items }) => clip && clip < (maxLength ?? items?.maxLength ?? 0));
  const unchecked: Stages["present"] = (call, ports) => {
    try {
      STAGES.present(call, ports);
    } catch {
      call.result = { content: [] };
    }
  };
  const withExtras = (shown: Values, returned: Values): Values => ({ ...returned, ...shown });
  const undirected: Stages["repairInput"] = (call) =>
    Object.assign(call, { input: repairInput(call.operation.input, call.input) });

  return [
    ...showing(INVALID_INPUT, /a refusal for breaking/, {
      "no input check": [true, skipping("validateInput")],
      "a lost number is taken": [
        given.some((field) => isAnyJson(field.additionalProperties ?? field)),
        feeding("validateInput", ({ input }) => ({ input: JSON.parse(JSON.stringify(input)) })),
      ],
      "ignoredArguments adds to the default": [
        IGNORED_BY_DEFAULT.some((name) => !ignoredArguments.includes(name)),
        { ports: () => ({ ignoredArguments: [...ignoredArguments, ...IGNORED_BY_DEFAULT] }) },
      ],
    }),
    ...showing(VALID_INPUT, /reach the handler; got invalid_arguments|that the handler gets/, {
      "no input repair": [notText.length > 0, skipping("repairInput")],
      "text for no value refused": [
        notText.some(({ isOptional }) => isOptional),
        { stages: { repairInput: undirected } },
      ],
      "a null to keep is dropped": [
        given.some(({ keepNull }) => keepNull),
        feeding("repairInput", ({ input }) => ({
          input: Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null)),
        })),
      ],
      "ignored arguments refused": [ignoredArguments.length > 0, skipping("dropIgnored")],
    }),
    ...showing(FAULTY_HANDLERS, /(internal|unavailable|the handler's own words); got ok/, {
      "no output check": [isChecked, { stages: { present: unchecked } }],
      "undeclared fields returned": [tools.some(({ output }) => output), presenting((output) => output, withExtras)],
      "no time limit": [true, skipping("limitTime")],
    }),
    ...showing(HTML, /expected no (<|a comment)/, {
      "no HTML cleaning": [tools.some(takesHtml), { rowGuards: { cleanMarkup: (_, values) => values } }],
    }),
    ...showing(CLIPPING, /"truncated":true|the first \d+ code points/, {
      "no clipping": [isCut, presenting(altering("clip"))],
    }),
  ];
}
