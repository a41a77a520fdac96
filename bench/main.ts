import { cpus, totalmem } from "node:os";
import { Argument, program } from "commander";
import { benchGenerate } from "./generate.js";
import { benchHttp } from "./http.js";
import { benchKills } from "./kills.js";
import { benchOpenApi } from "./openapi/main.js";
import { benchReplicas } from "./replicas.js";
import { benchCrm, benchNovara, benchRaindrop, benchSearch } from "./scale.js";
import { benchSoak } from "./soak.js";
import { benchStdio } from "./stdio.js";
import { benchOutside, benchPostgres, benchSqlite } from "./toolbox.js";

const PARTS = {
  http: benchHttp,
  sqlite: benchSqlite,
  postgres: benchPostgres,
  outside: benchOutside,
  stdio: benchStdio,
  generate: benchGenerate,
  novara: benchNovara,
  raindrop: benchRaindrop,
  crm: benchCrm,
  search: benchSearch,
  replicas: benchReplicas,
  soak: benchSoak,
  kills: benchKills,
  openapi: benchOpenApi,
};

await program
  .name("npm run bench --")
  .description("Measures Toolwright beside its peers, on Linux. It needs wrk and PostgreSQL on PATH.")
  .addArgument(
    new Argument("[part...]").choices(Object.keys(PARTS)).default(["sqlite", "postgres", "outside", "http", "stdio"]),
  )
  .option("--chart <file>", "draw the HTTP figures as SVG")
  .action(async (parts: (keyof typeof PARTS)[], options) => {
    const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
    console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}, ${memory}\n`);
    for (const part of parts) await PARTS[part](options);
  })
  .parseAsync();
