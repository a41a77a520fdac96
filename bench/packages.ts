import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

/** Installs packages that are large and no part of the project, unless they are there. It gives their node_modules. */
export function installApart(versions: Readonly<Record<string, string>>): string {
  const folder = join(homedir(), ".cache", "toolwright-bench");
  const modules = join(folder, "node_modules");
  const missing = Object.entries(versions).filter(([name, version]) => {
    const manifest = join(modules, name, "package.json");
    return !existsSync(manifest) || JSON.parse(readFileSync(manifest, "utf8")).version !== version;
  });
  if (missing.length > 0) {
    mkdirSync(folder, { recursive: true });
    if (!existsSync(join(folder, "package.json"))) writeFileSync(join(folder, "package.json"), "{}");
    const words = ["install", "--ignore-scripts", "--no-audit", "--no-fund", ...missing.map((each) => each.join("@"))];
    execFileSync("npm", words, { cwd: folder, stdio: ["ignore", 2, 2] });
  }
  return modules;
}
