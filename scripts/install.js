// Installs the packages if they are missing or older than the lock file, so that each script works on a fresh clone.
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const packagesIn = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, "utf8")).packages : {});
const installed = packagesIn("node_modules/.package-lock.json");
const isMissing = ([path, { version, optional }]) => path !== "" && !optional && installed[path]?.version !== version;

if (Object.entries(packagesIn("package-lock.json")).some(isMissing)) {
  console.error("Installing packages. SQLite may have to be compiled, which takes about two minutes.");
  execSync("npm ci --include=dev --no-audit --no-fund", { stdio: ["ignore", 2, 2] });
}
