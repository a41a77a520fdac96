import { server as novara } from "../../generated/novara/server.js";
import { server as raindrop } from "../../generated/raindrop/server.js";
import { enablePipe } from "../../runtime/access/pipe-token.js";
import { Visitor } from "../console/browserless.js";
import { tallySpec } from "../console/tally-server.js";
import { CLIENT, hostOf } from "../harness/host.js";
import { TestServer } from "../harness/server.js";
import { item, rss, startSite } from "../raindrop/site.js";

/** A stopped server with something on each of its pages. */
export interface FilledConsole {
  readonly server: TestServer;
  readonly flags: string[];
  readonly visitors: ("ann" | "owner")[];
}

const feed = (name: string) => rss(name, ...["a", "b", "c", "d"].map((guid) => item(`${name} ${guid}`)));
export const site = await startSite({ first: feed("First"), second: feed("Second"), third: feed("Third") });

async function seed(
  server: TestServer,
  role: string,
  flags: string[],
  fill: (ann: Visitor, owner: Visitor) => Promise<unknown>,
) {
  const host = await server.serve(flags);
  const owner = await Visitor.owner(server, host.address);
  await fill(await owner.addAccount("ann", role), owner);
  await host.stop();
  return { server, flags, visitors: ["ann", "owner"] } satisfies FilledConsole;
}

async function filledNovara(): Promise<FilledConsole> {
  const { host, data, call, stop } = await hostOf(novara);
  const token = enablePipe(data, novara.policy.tokens.prefix);
  for (const digit of "1234") {
    const client = { ...CLIENT, id: digit.repeat(12), path: `/bin/client${"abcd"[Number(digit) - 1]}` };
    await host.pipeline
      .admit(
        host.callers.ofClient(client, token, () => false),
        "list_items",
      )
      .catch(() => {});
  }
  await host.clients.approve("111111111111");
  await call("create_memo", { name: "Bank", type: "网站", fields: [{ label: "Password", value: "hunter2" }] });
  await call("create_todo", { title: "Trip", mainText: "Book it", subTexts: ["Flights", "Hotel"] });
  await stop();
  return { server: TestServer.built("novara", data), flags: [], visitors: ["owner"] };
}

export const CONSOLES = {
  Novara: filledNovara,
  Raindrop: () =>
    seed(TestServer.built("raindrop"), raindrop.policy.defaultRole, ["--allow-private-feeds"], (ann) =>
      ann.submit("/feeds", { address: site.url("first") }),
    ),
  Helpdesk: () =>
    seed(TestServer.built("helpdesk"), "supervisor", [], async (ann, owner) => {
      await owner.submit("/switches/deletes", { on: "on" });
      await ann.submit("/records/ticket/new", { subject: "Printer", body: "Smoke", status: "open" });
    }),
  Extension: async (): Promise<FilledConsole> => ({
    ...(await seed(TestServer.ofSpec(tallySpec()), "member", [], async () => {})),
    visitors: ["ann"],
  }),
};
