import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, posix, relative, sep } from "node:path";
import { specFiles } from "../generator/load/spec-files.js";
import { Refusal } from "../runtime/command-line/program.js";

/**
 * Writes a spec into `folder` as it was at `name`, and returns its path there. `name` is a revision of the repository
 * that holds `spec`, or `REVISION:PATH` as git reads it. The repository's own index and files are left alone.
 */
export function checkOutSpec(name: string, spec: string, folder: string): string {
  const place = realpathSync(spec);
  const git = (cwd: string, args: string[], input?: string): string => {
    const env = { ...process.env, GIT_INDEX_FILE: join(folder, "index") };
    const { status, stdout, stderr, error } = spawnSync("git", args, {
      cwd,
      env,
      input,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    });
    if (status === 0) return stdout;
    throw new Refusal(
      `${name} is neither a path that exists nor a git revision. git: ${error?.message ?? stderr.trim()}`,
    );
  };
  const root = git(statSync(place).isDirectory() ? place : dirname(place), ["rev-parse", "--show-toplevel"]).trimEnd();
  const fromRoot = (path: string): string => relative(root, path).replaceAll(sep, posix.sep);
  const [, revision = name, given] = /^([^:{]+):(.+)$/.exec(name) ?? [];
  const path = given === undefined ? fromRoot(place) : given.startsWith(".") ? fromRoot(given) : given;

  git(root, ["read-tree", "--", revision]);
  const files = git(root, ["--literal-pathspecs", "ls-files", "-z", "--", path || "."]);
  const copy = join(folder, "old-revision");
  git(root, ["checkout-index", "-z", "--stdin", `--prefix=${copy}/`], files);
  if (files === "" || !existsSync(join(copy, path))) {
    throw new Refusal(`${revision} has no ${path}. If the spec has moved, give its old place as ${revision}:PATH.`);
  }
  // The file of a resource or a prompt may lie anywhere in the repository.
  if (specFiles(join(copy, path)).some((file) => /\bfile"?:/.test(readFileSync(file, "utf8"))))
    git(root, ["checkout-index", "--all", "--force", `--prefix=${copy}/`]);
  return join(copy, path);
}
