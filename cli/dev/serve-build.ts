// The process that `dev` starts for each build. Its arguments are the build's module, the spec and the server's words.
import { fileURLToPath, pathToFileURL } from "node:url";
import { runBuild } from "../run.js";

const [file = "", spec = "", ...args] = process.argv.slice(2);
// Clients and workers are launched as the running script was, which for them must be `toolwright` itself.
process.argv.splice(1, 2, fileURLToPath(new URL("../main.js", import.meta.url)), "run");

// The channel closes when `dev` asks for a stop, and also when it is killed. Until `serve` listens, nothing is open.
process.once("disconnect", () => process.emit("SIGTERM") || process.exit());
process.channel?.unref();
process.setSourceMapsEnabled(true);

const module = pathToFileURL(file).href;
await runBuild({ catalogue: (await import(module)).server.catalogue, module }, spec, args);
