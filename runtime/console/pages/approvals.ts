import { claimText } from "../../access/claims.js";
import { wordCaller } from "../messages.js";
import type { OwnPage } from "../page.js";

export const APPROVAL_PAGES: readonly OwnPage[] = [
  {
    path: "/approvals",
    for: "everyone",
    navigation: { label: "Confirmations", icon: "ticked" },
    async get({ as, t }, { parts }) {
      const calls = (await parts.approvals.waiting(as?.name)).map(({ arguments: sent, ...call }) => ({
        ...call,
        caller: wordCaller(call.caller, t),
        // Without a sentence of the spec's, the question only repeats the tool and its arguments.
        question: parts.server.tools.find(({ name }) => name === call.tool)?.confirm?.message && call.question,
        arguments: Object.entries(JSON.parse(sent)).map(([name, value]) => ({ name, value: claimText(value) })),
      }));
      return { view: "console/approvals", title: t("Confirmations"), data: { calls } };
    },
  },
  ...(["allow", "deny"] as const).map(
    (deed): OwnPage => ({
      path: `/approvals/:id/${deed}`,
      for: "everyone",
      async post({ as, params: { id = "" }, t }, { parts }) {
        const by = `${as?.name ?? "owner"} (console)`;
        await parts.approvals.decide(id, deed === "allow" ? "allowed" : "denied", by, as?.name);
        const notice = deed === "allow" ? t("Allowed. Ask your AI client to try again.") : t("The call is refused.");
        return { redirect: "/approvals", notice };
      },
    }),
  ),
];
