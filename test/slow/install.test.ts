import { execFile } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { connectStdio, SDKS } from "../harness/clients.js";
import { newFolder, ROOT } from "../harness/folders.js";
import { IS_LONG } from "../harness/long.js";
import { environment } from "../harness/processes.js";
import { TestServer } from "../harness/server.js";
import { examplesOf, followPage } from "../manual/examples.js";

const MINUTES = 60_000;
const COMMIT = "git init -q && git add . && git -c user.name=Test -c user.email=test@example.org commit -qm Start";
const [INSTALL = "", CALL = ""] = examplesOf("docs/tutorial.md").flatMap(({ language, text }) =>
  language === "sh" ? text : [],
);
const prebuilds = newFolder();

/** A user's shell: nothing of this checkout is on its path, and only npm's own settings come from the real home. */
function shellIn(cwd: string, variables: Record<string, string> = {}) {
  const inherited = Object.entries(environment()).filter(
    ([name]) => !/^(npm_(?!config_)|npm_config_local_prefix|VITEST|NODE_ENV|FORCE_COLOR)/.test(name),
  );
  const env = {
    ...Object.fromEntries(inherited),
    PATH: process.env.PATH?.split(":")
      .filter((folder) => !folder.includes("node_modules"))
      .join(":"),
    npm_config_userconfig: process.env.npm_config_userconfig ?? join(homedir(), ".npmrc"),
    npm_config_cache: process.env.npm_config_cache ?? join(homedir(), ".npm"),
    npm_config_prefer_offline: "true",
    npm_config_better_sqlite3_multiple_ciphers_local_prebuilds: prebuilds,
    ...variables,
  };
  return (command: string) =>
    new Promise<string>((resolve, reject) => {
      execFile("bash", ["-ec", `exec 2>&1\n${command}`], { cwd, env }, (error, printed) =>
        error ? reject(new Error(`${command}\n${printed}`)) : resolve(printed),
      );
    });
}

// Install scripts run as they do for a user. SQLite's would compile for minutes, so it is handed the checkout's binary.
beforeAll(async () => {
  const driver = join(ROOT, "node_modules/better-sqlite3");
  const { name, version } = JSON.parse(readFileSync(join(driver, "package.json"), "utf8"));
  const prebuild = `${name}-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}.tar.gz`;
  await shellIn(driver)(`tar -czf "${join(prebuilds, prebuild)}" build/Release/better_sqlite3.node`);
});

async function startProject(source: string) {
  const place = newFolder();
  await shellIn(place, { TOOLWRIGHT: source })(INSTALL);
  return join(place, "notes");
}

/** The servers that come with the package run from an install, and so do their consoles. */
async function expectBundledServers(install: string) {
  for (const name of ["novara", "raindrop"]) {
    const server = new TestServer([join(install, "node_modules/.bin", name)]);
    const { address, url, stop } = await server.serve();
    const page = await (await fetch(address)).text();
    const styles = /<link rel="stylesheet" href="([^"]+)"/.exec(page)?.[1] ?? "/missing";
    expect((await fetch(new URL(styles, address))).headers.get("content-type"), page).toContain("text/css");
    if (name === "raindrop") {
      const client = await server.connect(url, await server.account("ada"));
      await server.ok(["subscribe", "--account", "ada", join(ROOT, "test/cases/feeds/gbk.xml")]);
      expect((await client.call("list_entries")).items).toMatchObject([{ title: "明天下午开会" }]);
    } else {
      const frontEnd = new TestServer([join(install, "node_modules/.bin/novara-mcp")], server.data);
      const client = await connectStdio(frontEnd.words("--token", await server.ok(["enable"])));
      const [listed] = await Promise.all([client.call("list_items"), server.approve()]);
      expect(listed).toEqual({ items: [], nextCursor: null });
    }
    await stop();
  }
}

async function fromTarball() {
  const place = newFolder();
  const tarball = await shellIn(ROOT)(`npm pack --silent --ignore-scripts --pack-destination "${place}"`);
  return startProject(join(place, tarball.trim()));
}

async function fromGit() {
  const repository = newFolder();
  const isSource = (path: string) => !/^(node_modules|dist|\.git|\.cache)$/.test(relative(ROOT, path));
  cpSync(ROOT, repository, { recursive: true, filter: isSource });
  await shellIn(repository)(COMMIT);
  const project = await startProject(`git+${pathToFileURL(repository)}`);
  await expectBundledServers(project);
  return project;
}

describe("outside the checkout", { timeout: 10 * MINUTES }, () => {
  let installed: string;
  beforeAll(async () => {
    installed = await fromTarball();
  }, 10 * MINUTES);
  const newProject = async () => {
    const place = newFolder();
    await shellIn(place)(`cp -a "${installed}" notes`);
    return join(place, "notes");
  };

  test("the tutorial works from npm pack's tarball", async () => {
    const [project, home] = [await newProject(), newFolder()];
    const transcript = await followPage("docs/tutorial.md", project, shellIn(project, { HOME: home }));

    const token = /^tw_\S+/m.exec(transcript)?.[0] ?? "";
    const server = new TestServer([join(project, "build/main.js")], join(home, ".toolwright/notes"));
    const { address, url, stop } = await server.serve();
    await shellIn(project, { TOKEN: token })(CALL.replace("http://127.0.0.1:8080", address));
    for (const sdk of SDKS) {
      const client = await server.connect(url, token, sdk);
      expect((await client.call("search_notes", { query: "milk" })).items).toMatchObject([{ title: "Milk" }]);
    }
    await stop();
    await expectBundledServers(project);
  });

  test(`the guide works from ${IS_LONG ? "a git URL" : "that tarball"}`, async () => {
    const project = await (IS_LONG ? fromGit() : newProject());
    const shell = shellIn(project);
    await shell(`${COMMIT}\nnpx toolwright generate --check`);
    await followPage("docs/guide.md", project, shell);

    const server = new TestServer([join(project, "node_modules/.bin/toolwright"), "run", join(project, "spec")]);
    const token = await server.account("ada", "planner");
    const { url, stop } = await server.serve();
    const client = await server.connect(url, token);
    const { id } = await client.call("add_task", { title: "Water the ferns", doorCode: "4711" });
    expect(await client.call("finish_tasks", { prefix: "Water" })).toEqual({ finished: 1 });
    expect(await client.call("get_task", { id })).toMatchObject({ done: true, doorCode: "****" });
    await stop();
  });
});
