import { verbs } from "../../actions/verbs.js";
import type { Tool } from "../../definition/tool.js";
import { fieldsOf } from "../../schema/schema.js";
import { fitsText } from "../inputs/texts.js";
import { CATALOGUE } from "../properties/catalogue.js";
import { REQUESTS } from "../properties/requests.js";
import type { Tested, TestedTool } from "../tested.js";
import type { Fault } from "./fault.js";
import { feeding, showing } from "./fault.js";

/** Faults in what reaches a service, and in what a searched catalogue shows. */
export function requestFaults({ tools, cells, server }: Tested): Fault[] {
  const requests = tools.filter((tool) => tool.request);
  const takesAnyPath = ({ request, input }: TestedTool): boolean =>
    fieldsOf(input).some(
      ([name, field]) => request?.includes(`{${name}}`) && field.type === "string" && fitsText(field, "a/../b"),
    );
  const unfixed = (tool: Tool): Tool =>
    tool.handler.request ? { ...tool, handler: verbs.request({ ...tool.handler.request, send: undefined }) } : tool;
  return [
    ...showing(REQUESTS, /just the declared request|no request, since/, {
      "an argument not encoded in the path": [
        requests.some(takesAnyPath),
        { requestGuards: { segment: (text) => text } },
      ],
      "the generator drops send": [
        requests.some(({ send = {} }) => Object.keys(send).length > 0),
        { generated: (sound) => ({ tools: sound.tools.map(unfixed) }) },
      ],
    }),
    ...showing(REQUESTS, /no request to another origin/, {
      "a credential follows a redirect": [requests.length > 0, { requestGuards: { isOwn: () => true } }],
    }),
    ...showing(CATALOGUE, /only tools that the caller can call/, {
      "find_tools shows every tool": [
        server.catalogue.isSearched && tools.some(({ needs }) => needs.length > 0),
        feeding("run", ({ grants, operation }) =>
          operation.name === "find_tools" ? { grants: { ...grants, cells: new Set(cells) } } : {},
        ),
      ],
    }),
  ];
}
