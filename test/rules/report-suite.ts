import { expect, test } from "vitest";
import { server as crm } from "../../generated/crm/server.js";
import { hostOf } from "../harness/host.js";
import { callAs } from "./calls.js";

export function reportSuite(newDatabase: () => Promise<string | undefined>) {
  test("the CRM's report counts just the deals that its caller sees, also in an encrypted store", async () => {
    const database = await newDatabase();
    const running = await hostOf(crm, { database });
    const as = (account: string, role: string, team: string) => (tool: string, args?: object) =>
      callAs(running, { account, role, claims: { team } }, tool, args);
    const [ann, bob, cy] = [as("ann", "seller", "north"), as("bob", "seller", "north"), as("cy", "manager", "south")];
    const { id: company } = await ann("create_company", { name: "Acme" });
    for (const amount of ["0.10", "0.20"]) await ann("create_deal", { title: "Small", amount, company });
    await ann("create_deal", { title: "Won", amount: "9", stage: "won", private: true });
    await ann("delete_deal", await ann("create_deal", { title: "Binned", amount: "1000", company }));
    await cy("create_deal", { title: "Theirs", amount: "500", company });

    const [open, won] = [
      { company: "Acme", stage: "open", deals: 2, amount: "0.3" },
      { stage: "won", deals: 1, amount: "9" },
    ];
    expect(await ann("pipeline_report")).toEqual({ items: [won, open], truncated: false });
    if (!database) await running.host.vault.setPassword("correct horse battery");
    expect((await ann("pipeline_report", { stage: "won" })).items).toEqual([won]);
    expect((await bob("pipeline_report")).items).toEqual([open]);
  });
}
