import { win32 } from "node:path";
import type { Program } from "../../../access/client-identity.js";
import { findScript } from "./find-script.js";
import { INTERPRETERS } from "./interpreters.js";
import type { Platform } from "./platform.js";

const MAX_ANCESTORS = 64;
const SHELL = /^(?:sh|ash|bash|dash|zsh|fish|csh|tcsh|ksh|ksh93|mksh|nu|cmd|powershell|pwsh|busybox)(?:-[\d.]+)?$/;
// npm and npx overwrite their arguments with a title such as "npm exec some-bin".
const NPM_TITLE = /^np[mx](?: |$)/;
// Each starts programs for others, so stopping at one would give all of its users one identity.
const RUNNER_SCRIPT = /[/\\](?:(?:npm-cli|npx-cli|pnpm|pnpx|yarn)\.[cm]?js|tsx[/\\]dist[/\\]cli\.mjs)$/;
// These adopt a process whose parent has died, as pid 1 does, and so say nothing of who launched it.
const ADOPTER = /^(?:systemd|init|tini|tini-static|dumb-init|docker-init)$/;

/** Walks up from the front end, past shells and package runners, to the program that launched it. */
export function findLauncher(frontEndPid: number, readProcess: Platform["readProcess"]): Program | undefined {
  let current = readProcess(frontEndPid);
  for (let step = 0; step < MAX_ANCESTORS && current.parentPid > 1; step++) {
    const childStartedAt = current.startedAt ?? 0n;
    current = readProcess(current.parentPid);
    if ((current.startedAt ?? 0n) > childStartedAt) return undefined;

    const { executable, argv } = current;
    // As in `C:\Python\PYTHON.EXE`, or the `Python` of a macOS framework.
    const name = win32
      .basename(executable)
      .toLowerCase()
      .replace(/\.exe$/, "");
    if (ADOPTER.test(name)) return undefined;
    if (SHELL.test(name)) continue;

    const interpreter = INTERPRETERS.find((candidate) => candidate.name.test(name));
    if (interpreter === undefined) return { executable };
    if (NPM_TITLE.test(argv[0] ?? "")) continue;

    const script = findScript(interpreter, current);
    // The interpreter alone would be one identity for every script that cannot be told.
    if (script === undefined) return undefined;
    if (!RUNNER_SCRIPT.test(script)) return { executable, script };
  }
  return undefined;
}
