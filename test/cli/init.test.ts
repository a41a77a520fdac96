import { expect, test } from "vitest";
import { init } from "../../cli/init.js";
import { projectManifest } from "../../generator/init/manifest.js";
import { serverName } from "../../generator/init/project-files.js";
import { newFolder } from "../harness/folders.js";
import { filesOf } from "./project.js";

test.each([
  [{ "spec/mine.yaml": "" }, "spec already exists"],
  [{ "tsconfig.json": "{}" }, "tsconfig.json already exists"],
  [{ "package.json": "{" }, "package.json cannot be read"],
  [{ "package.json": "{}", "index.js": "" }, "CommonJS"],
])("a folder with %j is refused, and left as it was", async (files, words) => {
  const folder = newFolder(files);
  await expect(init(folder)).rejects.toThrow(words);
  expect(filesOf(folder)).toEqual(files);
});

test("a folder's own package.json keeps its scripts, and a source of Toolwright that is not on this machine", () => {
  const present = {
    name: "mine",
    scripts: { build: "make", test: 'echo "Error: no test specified" && exit 1' },
    devDependencies: { toolwright: "git+https://git.example/toolwright.git" },
  };
  const manifest = projectManifest("other", present);
  expect(manifest).toMatchObject({
    name: "mine",
    scripts: { build: "make", test: "toolwright test spec" },
    dependencies: present.devDependencies,
  });
  expect(manifest.devDependencies).not.toHaveProperty("toolwright");
  const local = projectManifest("other", { dependencies: { toolwright: "file:../toolwright.tgz" } });
  expect(local.dependencies?.toolwright).toMatch(/^file:vendor\//);
});

test.each([
  ["My_Server 2", "my-server-2"],
  ["2fa", "my-server"],
  ["笔记", "my-server"],
  ["NUL", "my-server"],
  ["toolwright", "my-server"],
])("the folder %s gives the name %s", (folder, name) => {
  expect(serverName(folder)).toBe(name);
});
