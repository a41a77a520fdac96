import { expect, test } from "vitest";
import { newFolder } from "../harness/folders.js";
import { TestServer } from "../harness/server.js";
import { examplesOf } from "../manual/examples.js";

test("the README's spec is the server that the README says it is", async () => {
  const spec = examplesOf("README.md").find(({ language }) => language === "yaml")?.text ?? "";
  const server = TestServer.ofSpec(newFolder({ "contacts.yaml": spec }));
  const [ada, bob] = [await server.account("ada", "assistant"), await server.account("bob", "assistant")];
  const { url, stop } = await server.serve();
  const [owner, other] = [await server.connect(url, ada), await server.connect(url, bob)];
  const { id } = await owner.call("add_contact", { name: "Dentist", phone: "555 0100" });
  expect(await owner.call("get_contact", { id })).toMatchObject({ name: "Dentist", phone: "****" });
  expect(await other.refusal("get_contact", { id })).toMatch(/^not_found/);
  await stop();
});
