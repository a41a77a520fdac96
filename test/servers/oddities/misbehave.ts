const cycle = { within: {} };
cycle.within = cycle;

const RESULTS = {
  link: () => [
    { type: "resource_link", uri: "file:///report.pdf", name: "report" },
    { type: "audio", data: "AAAA", mimeType: "audio/wav" },
  ],
  huge: () => [{ type: "text", text: "x".repeat(100_000_000) }],
  bigint: () => [{ type: "text", text: "a", _meta: { count: 1n } }],
  cycle: () => [{ type: "text", text: "a", _meta: cycle }],
};

export default async ({ how }, { records }) => {
  await records.note.create({ title: how });
  return RESULTS[how]();
};
