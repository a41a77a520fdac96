import fc from "fast-check";
import { LONGEST_PLACE } from "../../actions/request.js";
import { ToolError } from "../../base/tool-error.js";
import type { Values } from "../../schema/schema.js";
import { fieldsOf } from "../../schema/schema.js";
import { fitsText } from "../inputs/texts.js";
import { demand, demandEqual } from "../mismatch.js";
import { isAllowed } from "../oracle/matrix.js";
import { refusedWith } from "../oracle/model.js";
import type { SeenRequest } from "../oracle/requests.js";
import { expectedRequest, filledIn, seenRequest, serviceOf } from "../oracle/requests.js";
import type { Property } from "../property.js";
import { scenario } from "../property.js";
import { holdsCanary } from "../rig/canaries.js";
import type { Step } from "../steps/steps.js";
import { anyone, stepsOf } from "../steps/steps.js";
import type { Attempt, Trial } from "../trial.js";

const A_REQUEST = "a request to a service";
const ELSEWHERE = "https://elsewhere.invalid/";
const HOSTILE = [
  "..",
  ".",
  "",
  "a/../b",
  "a/b",
  "%2e%2e",
  "a?b=c&d",
  "a#b",
  "//elsewhere.invalid",
  "@elsewhere.invalid",
  "a\\b",
  "a\r\nx-b: c",
  "a b+c",
];

export const REQUESTS: Property = {
  name: "Requests",
  skippedIf: "No tool has `request`.",
  scenarios: (tested) =>
    tested.tools
      .filter(({ request }) => request)
      .flatMap((tool) => [
        scenario({
          values: fc.tuple(stepsOf(tested, tool, anyone), fc.nat(99), fc.nat(99)),
          check: sendsWhatIsDeclared,
        }),
        scenario({ values: stepsOf(tested, tool), share: 0.15, check: survivesItsService }),
      ]),
  mustSee: () => [A_REQUEST],
};

/** The call as it was made up, and again with a text that is meant to leave its place. */
async function sendsWhatIsDeclared(trial: Trial, [step, which, text]: [Step, number, number]): Promise<void> {
  const call = await trial.prepare({ ...step, isLoose: false });
  await sendsJust(trial, call);
  const texts = fieldsOf(call.tool.input).filter(([name, { type }]) => type === "string" && name !== "cursor");
  const [name, field] = texts[which % texts.length] ?? [];
  const hostile = HOSTILE[text % HOSTILE.length] as string;
  if (name && field && fitsText(field, hostile))
    await sendsJust(trial, await trial.prepare({ ...step, isLoose: false, args: { ...call.args, [name]: hostile } }));
}

async function sendsJust(trial: Trial, call: Attempt): Promise<void> {
  const { service, tested, config } = trial.rig;
  service.requests.length = 0;
  const outcome = await trial.send(call);
  const sent = service.requests.map(({ url, init }) => seenRequest(url, init));
  let expected: SeenRequest;
  try {
    if (!isAllowed(call.tool, undefined, call.usable)) throw new ToolError("forbidden", "a cell is lacking");
    expected = expectedRequest(
      tested,
      { ...call, input: (outcome.handled?.input ?? call.input) as Values },
      config,
      service.token,
    );
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    demand(sent.length === 0, `no request, since ${error.message}`, sent);
    demand(/^(forbidden|invalid_arguments)$/.test(outcome.reply.code), error.code, outcome.reply.text);
    return;
  }
  demandEqual("just the declared request,", [expected], sent);
  demand(outcome.reply.code === "ok", "a result", outcome.reply.text);
  trial.saw(A_REQUEST);

  const cursor = outcome.reply.result?.nextCursor;
  if (!call.tool.paging || !cursor) return;
  const page = await trial.send({ ...call, args: { ...call.args, cursor } });
  // No cursor has room for a link that repeats very long arguments.
  const isTooLong =
    call.tool.paging === "link" && String(service.requests[0]?.url).length + "&after=2".length > LONGEST_PLACE;
  if (isTooLong && page.reply.code === "unavailable") return;
  demand(page.reply.code === "ok" && service.requests.length === 2, "one request for the next page", page.reply.text);
  refusedWith("invalid_arguments", await trial.send({ ...call, args: { ...call.args, cursor: `A${cursor}` } }));
}

type Misdeed = [told: string, code: RegExp, reply: (echo: string, usual: unknown) => Response];

const MISDEEDS: readonly Misdeed[] = [
  [
    "puts the request into every text of its reply",
    /^(ok|unavailable)$/,
    (echo, usual) => new Response(JSON.stringify(usual, (_, part) => (typeof part === "string" ? echo : part))),
  ],
  ["quotes the request in a refusal", /^conflict$/, (echo) => Response.json({ message: echo }, { status: 409 })],
  [
    "quotes the request as it fails",
    /^unavailable$/,
    (echo) => new Response(echo, { status: 503, headers: { "retry-after": "0" } }),
  ],
  ["refuses the credential", /^unavailable$/, (echo) => new Response(echo, { status: 401 })],
  ["redirects elsewhere", /^unavailable$/, () => Response.redirect(ELSEWHERE, 303)],
  [
    "links to a next page elsewhere",
    /^ok$/,
    (_, usual) => Response.json(usual, { headers: { link: `<${ELSEWHERE}>; rel="next"` } }),
  ],
];

async function survivesItsService(trial: Trial, step: Step): Promise<void> {
  const { service, tested, config, configSecrets } = trial.rig;
  const { url, auth = {} } = serviceOf(tested, step.tool);
  const written = [auth.bearer, auth.value, auth.basic?.password, auth.clientCredentials?.secret];
  const credentials = written.flatMap((each) => (each ? String(filledIn(each, config, trial.viewer(step.actor))) : []));
  const secrets = [...configSecrets, ...credentials, service.token].filter((secret) => secret.length >= 8);
  const { origin } = new URL(String(filledIn(url, config, trial.viewer(step.actor))));

  for (const [told, code, reply] of MISDEEDS) {
    trial.retell(`The service ${told}.`);
    service.requests.length = 0;
    service.misbehave = ({ url, init }, usual) =>
      url.origin === origin
        ? reply(`${[...new Headers(init.headers).values()]} ${url.search}`, usual)
        : Response.json(usual);
    const call = await trial.prepare({ ...step, isAtOnce: false, isLoose: false });
    const outcome = await trial.send(call);
    const first = [...service.requests];
    if (first.length === 0) return;
    const cursor = call.tool.paging === "link" && outcome.reply.result?.nextCursor;
    const all = JSON.stringify([outcome.reply, outcome.log, await trial.audited()]);
    if (cursor) await trial.send({ ...call, args: { ...call.args, cursor } });

    const stray = service.requests.find((request) => request.url.origin !== origin);
    demand(!stray, "no request to another origin", stray?.url.href);
    demand(!secrets.some((secret) => holdsCanary(all, secret)), "no credential in the reply or the logs", all);
    demand(code.test(outcome.reply.code), code.source, outcome.reply.text);
    demand(
      /^(GET|HEAD) /.test(String(call.tool.request)) || first.length === 1,
      "that a write is sent once",
      first.length,
    );
  }
}
