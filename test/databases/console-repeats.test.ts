import { expect, it } from "vitest";
import { server as helpdesk } from "../../generated/helpdesk/server.js";
import { Visitor } from "../console/browserless.js";
import { consoleOf, formOn, tokenIn, twinOf } from "../console/repeats.js";
import { PASSWORD } from "../harness/server.js";
import { KINDS, newDatabase } from "./new-database.js";

it.each(KINDS)("acts once on a form that two replicas get, and keeps nothing readable in %s", async (kind) => {
  const database = await newDatabase(kind);
  const [one, two] = [await consoleOf(helpdesk, database), await consoleOf(helpdesk, database)];
  await one.host.accounts.add("ada", PASSWORD);
  const [here, there] = [new Visitor(one.address), new Visitor(two.address)];
  const signIn = await formOn(here, "/sign-in", { login: "ada", password: PASSWORD });
  await Promise.all([here.post("/sign-in", signIn), there.post("/sign-in", signIn)]);
  expect(there.cookies).toEqual(here.cookies);

  const form = await formOn(here, "/tokens", { name: "Laptop", days: "30" });
  const replies = await Promise.all([here, there, here, there].map((visitor) => visitor.post("/tokens", form)));
  const [token = "", ...others] = replies.map(tokenIn);
  expect(others).toEqual([token, token, token]);
  expect(await one.host.tokens.list()).toHaveLength(1);

  const kept = () => one.host.store.reader.selectFrom("tw_meta").selectAll().where("name", "like", "form:%").execute();
  const stored = (await kept()).map(({ value }) => value + Buffer.from(value.slice(24), "base64")).join();
  for (const secret of [token, PASSWORD, form._once, ...here.cookies.values()]) expect(stored).not.toContain(secret);

  two.clock.aheadMs = 2 * 3_600_000;
  await twinOf(here, two.address).post("/tokens", { ...form, name: "Later" });
  expect(await kept()).toHaveLength(2);
});
