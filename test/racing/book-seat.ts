import { setTimeout as sleep } from "node:timers/promises";
import { ToolError } from "toolwright/runtime";

export default async function bookSeat({ show, holdMs }, { records, log }) {
  const seats = records.own_seat ?? records.shared_seat;
  const seat = await seats.create({ show });
  if ((await seats.count({ show })) > 3) throw new ToolError("conflict", "It is sold out.");
  if (holdMs) {
    log("info", "holding");
    await sleep(holdMs);
  }
  return seat;
}
