import { once } from "node:events";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { newFolder, openFiles, residentMb, runNode } from "./processes.js";
import { printTable } from "./report.js";
import { approvedFrontEnd, launch } from "./stdio-client.js";
import { callOf, load, serveTickets, type Tickets } from "./tickets.js";

const MINUTES = Number(process.env.BENCH_MINUTES ?? 60);
const ROWS = 12;

/** Each throws if it is not answered as it should be. */
function troublesOf(
  { url, token }: Tickets,
  frontEnd: readonly string[],
): [pauseMs: number, cause: () => Promise<unknown>][] {
  const good = callOf("2025-11-25", token);
  const post = (request: RequestInit, status: number, expected: string) => async () => {
    const response = await fetch(url, request);
    const text = await response.text();
    if (response.status !== status || !text.includes(expected))
      throw new Error(`Wrong reply: ${response.status} ${text}`);
  };
  const drop = (sent: number) => async () => {
    const { port, hostname, host } = new URL(url);
    const headers = Object.entries({ ...good.headers, Host: host, "Content-Length": good.body.length });
    const head = `POST /mcp HTTP/1.1\r\n${headers.map((header) => `${header.join(": ")}\r\n`).join("")}\r\n`;
    const socket = connect(Number(port), hostname);
    await once(socket, "connect");
    socket.write(head + good.body.slice(0, sent), () => socket.resetAndDestroy());
    await once(socket, "close");
  };
  const reconnect = async () => {
    const client = await launch(frontEnd);
    // The pipe's owner has no tickets, and must never be shown the account's.
    await client.ask("tools/call", { name: "list_tickets" }, '"items":[]');
    await client.close();
  };
  return [
    [20, post(callOf("2025-11-25", "wrong"), 401, "unauthorized")],
    [20, post(callOf("2026-07-28", token, "list_tickets", { limit: "many" }), 200, "invalid_arguments")],
    [50, post({ ...good, body: "{" }, 400, "-32700")],
    [50, drop(10)],
    [50, drop(good.body.length)],
    [1000, reconnect],
  ];
}

export async function benchSoak(): Promise<void> {
  const spec = join(newFolder(), "tickets.yaml");
  writeFileSync(spec, readFileSync("bench/tickets.yaml", "utf8").replace("http: {}", "http: {}, pipe: {}"));
  const tickets = await serveTickets({ spec });
  const troubles = troublesOf(tickets, await approvedFrontEnd(tickets.words, "agent"));
  let [isRunning, caused, calls] = [true, 0, 0];
  const causing = troubles.map(async ([pauseMs, cause]) => {
    for (; isRunning; caused++) await cause().then(() => sleep(pauseMs));
  });
  const rows = [];
  for (let minute = 1; minute <= MINUTES; minute++) {
    calls += (await load(tickets.url, callOf(minute % 2 ? "2025-11-25" : "2026-07-28", tickets.token), 60)).calls;
    const auditMb = statSync(join(tickets.data, "activity.db")).size / 2 ** 20;
    if (minute % Math.ceil(MINUTES / ROWS) === 0)
      rows.push([minute, calls, caused, residentMb(tickets.pid), openFiles(tickets.pid), auditMb]);
  }
  isRunning = false;
  await Promise.all(causing);
  await tickets.stop();
  const heading = ["Minute", "Good calls", "Bad, dropped, reconnected", "Memory MB", "Open files", "Audit file MB"];
  printTable(`${MINUTES} minutes under load`, heading, rows);
  const entries = JSON.parse(await runNode(tickets.words("audit", "--json"))).length;
  console.log(`No reply was wrong. The audit log holds ${entries} entries.\n`);
}
