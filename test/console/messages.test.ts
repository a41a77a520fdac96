import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { readMessage, templatesOf } from "../../runtime/console/sentences.js";
import { newFolder } from "../harness/folders.js";
import { TestServer } from "../harness/server.js";
import { Visitor } from "./browserless.js";

const folder = newFolder({
  "spec.yaml": `
specVersion: 1
server: { name: desk, version: 1.0.0, http: {}, extension: ./extension.ts }
records:
  person:
    label: { en: Contact, zh: 联系人 }
    plural: People
    fields:
      title: string
      label: { type: string, label: Nickname }
      tier: { enum: [free, paid], summary: true, labels: { paid: { en: Paying, zh: 付费 } } }
tools:
  get: { description: Read., read: person }`,
  "extension.ts": `
    import { ToolError } from "toolwright/runtime";
    const get = async ({ query }) => { throw new ToolError("conflict", query.message); };
    const zh = { "{name} has only {n} left.": "{name} 只剩 {n} 件。", "{n} apples": "{n} 个苹果", Nickname: "昵称", free: "免费" };
    export default { console: { translations: { zh }, pages: [{ path: "/fail", for: "everyone", get }] } };`,
});

let owner: Visitor;
const open = async (path: string, language: string) => (await owner.open(path, { "accept-language": language })).text;
const told = (message: string, language = "zh") => open(`/fail?${new URLSearchParams({ message })}`, language);

beforeAll(async () => {
  const server = TestServer.ofSpec(join(folder, "spec.yaml"));
  owner = await Visitor.owner(server, (await server.serve()).address);
});

it.each([
  ["en", ["People", "New contact", "Nickname", ">Paying<", ">free<"]],
  ["zh", ["新建联系人", "昵称", ">付费<", ">免费<"]],
])("takes its words in %s from the labels, and then from the extension", async (language, words) => {
  const form = await open("/records/person/new", language);
  expect(words.filter((word) => !form.includes(word))).toEqual([]);
});

it.each([
  ["Save has only 1,200 left. Nothing was changed.", "Save 只剩 1,200 件。未作任何更改。"],
  ["{n} has only 2 left.", "{n} 只剩 2 件。"],
  ["3 apples", "3 个苹果"],
  ["库存不足", "库存不足"],
  ["Too many wrong passwords. Try again in 30 minutes.", "密码错误次数过多。请在 30 分钟后重试。"],
  ["You lack read:person. You lack delete:person.", "需要“读取联系人”权限。需要“删除联系人”权限。"],
  ["The owner has not approved this client yet. Ask them to run: desk clients approve 1", "此客户端尚未获得批准。"],
])("says %s in Chinese, and leaves what fills it alone", async (message, chinese) => {
  const page = await told(message);
  expect(page).toContain(`>${chinese}<`);
  expect(page).not.toContain('<code lang="en">');
});

it("has a general sentence for what has no translation, with the original at hand", async () => {
  expect(await told("Tea has only some left.")).toMatch(
    />此操作与现有内容冲突。<.*技术详情.*>Tea has only some left\.</s,
  );
  expect(await told("Tea has only some left.", "en")).not.toMatch(/Technical detail<|This conflicts/);
  expect(await told("The database cannot be reached: ECONNRESET.")).toMatch(/>无法连接数据库。<.*>ECONNRESET</s);
});

it("gives a person no advice that is for a model", async () => {
  const page = await open("/records/person/00000000-0000-4000-8000-000000000000", "en");
  expect(page).toContain("There is no such contact. It may have been deleted.");
  expect(page).not.toContain("List or search");
});

it("does not try each way of filling a template", () => {
  const message = `${"a b ".repeat(100_000)}.`;
  expect(readMessage(message, templatesOf(["{a} {b} {c} {d} {n}."]))).toEqual([{ words: message }]);
});
