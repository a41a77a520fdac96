import { expect, test } from "vitest";
import { served } from "../store/library.js";
import { consoleOf } from "./repeats.js";

const SPEC = `
specVersion: 1
server: { name: ward, version: 1.0.0, http: {} }
records:
  patient: { titleField: name, fields: { name: string, ward: { type: string, summary: true } } }
  visit: { fields: { title: string, patientId: { type: string, references: patient } } }
tools:
  list_patients: { description: List patients without their names., list: patient }
  add_visit: { description: Add a visit., create: visit }
  get_visit: { description: Read a visit., read: visit }
permissions: { roles: { clerk: { read: all, create: [visit] } } }
`;

test("a title that no tool gives is in no menu, link or audit entry that an account sees", async () => {
  const { owner } = await consoleOf(await served(SPEC));
  const patient = await owner.submit("/records/patient/new", { name: "Mallory Moss", ward: "East" });
  const patientId = patient.path.split(/[/?]/)[3];
  const clerk = await owner.addAccount("cleo", "clerk");
  const visit = await clerk.submit("/records/visit/new", { title: "Round", patientId });
  for (const path of ["/records/visit/new", visit.path]) {
    expect((await owner.open(path)).text, path).toContain("Mallory Moss");
    const { text } = await clerk.open(path);
    expect([text.includes(patientId), text.includes("Mallory")], path).toEqual([true, false]);
  }
  expect((await clerk.open("/audit")).text).toMatch(/^(?!.*Mallory).*Round/s);
});
