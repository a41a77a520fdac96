import { execSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { inScratchFolder } from "../output/scratch-folder.js";
import { OWN_FOLDER, OWN_MANIFEST } from "./own-package.js";

export const VENDORED_PACKAGE: string = `vendor/toolwright-${OWN_MANIFEST.version}.tgz`;

/** Packs the running Toolwright into a project, which then installs on any machine, wherever this copy came from. */
export function vendorToolwright(project: string): Promise<void> {
  return inScratchFolder((folder) => {
    for (const path of OWN_MANIFEST.files) cpSync(join(OWN_FOLDER, path), join(folder, path), { recursive: true });
    // Packing runs `prepare`, and an install has no sources to build from.
    const { scripts: _, ...manifest } = OWN_MANIFEST;
    writeFileSync(join(folder, "package.json"), JSON.stringify(manifest, null, 2));
    execSync("npm pack --loglevel=error", { cwd: folder, stdio: "pipe" });
    cpSync(join(folder, basename(VENDORED_PACKAGE)), join(project, VENDORED_PACKAGE));
  });
}
