import { expect, it } from "vitest";
import { server as helpdesk } from "../../generated/helpdesk/server.js";
import { server as novara } from "../../generated/novara/server.js";
import { PASSWORD } from "../harness/server.js";
import { Visitor } from "./browserless.js";
import { consoleOf, formOn, tokenIn, twinOf } from "./repeats.js";

const TOKEN = { account: "ada", name: "Laptop", days: "30" };

it("makes one token of one form, shows it to each repeat, and soon forgets it", async () => {
  const { host, owner, clock } = await consoleOf(helpdesk);
  await host.accounts.add("ada", PASSWORD);
  const form = await formOn(owner, "/tokens", TOKEN);
  const replies = await Promise.all([owner.post("/tokens", form), owner.post("/tokens", form)]);
  const token = tokenIn(await owner.post("/tokens", form));
  expect(token).toBeDefined();
  expect(replies.map(tokenIn)).toEqual([token, token]);
  expect((await new Visitor(owner.address).post("/tokens", form)).headers.location).toBe("/sign-in");

  clock.aheadMs = 61_000;
  expect((await owner.post("/tokens", form)).text).toContain("This form was already sent");
  expect(await host.tokens.list()).toHaveLength(1);

  await owner.post("/tokens", { ...form, name: "Corrected" });
  await owner.post("/tokens", await formOn(owner, "/tokens", TOKEN));
  for (const _ of [1, 2]) await owner.post("/tokens", TOKEN);
  expect(await host.tokens.list()).toHaveLength(5);
});

it("gives a repeated change of the vault's password its success, and a repeated wrong password costs one try", async () => {
  const { host, owner, address } = await consoleOf(novara);
  await owner.submit("/security", await formOn(owner, "/security", { password: PASSWORD, again: PASSWORD }));
  const change = await formOn(owner, "/security", { current: PASSWORD, password: "a newer one", again: "a newer one" });
  const [during, after] = [twinOf(owner), twinOf(owner)];
  await Promise.all([owner.post("/security", change), during.post("/security", change)]);
  await after.post("/security", change);
  await owner.post("/security", change);
  for (const visitor of [owner, during, after]) {
    expect((await visitor.open("/security")).text).toContain("encrypted with the new password");
  }

  await host.vault.lock();
  const stranger = new Visitor(address);
  const wrong = await formOn(stranger, "/sign-in", { password: PASSWORD });
  const replies = await Promise.all([stranger.post("/sign-in", wrong), stranger.post("/sign-in", wrong)]);
  replies.push(
    await stranger.post("/sign-in", wrong),
    await stranger.post("/sign-in", { ...wrong, password: "other" }),
  );
  expect(replies.map(({ text }) => /Tries left.*: (\d)/.exec(text)?.[1])).toEqual(["4", "4", "4", "3"]);
});

it("names the data folder in the sign-in page's command only for someone on this machine", async () => {
  const { address, data } = await consoleOf(novara);
  expect((await new Visitor(address).open("/sign-in")).text).toContain(`novara console --data ${data}<`);
  const { text } = await new Visitor(address, { "x-forwarded-for": "192.0.2.1" }).open("/sign-in");
  expect(text).toContain("novara console --data FOLDER<");
  expect(text).not.toContain(data);
});
