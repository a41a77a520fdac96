export default async (_, { records, ask }) => {
  const { focus } = await ask("What matters?", { focus: "string" });
  const { items } = await records.note.list({ limit: 1 });
  return [
    ...items.map(({ id }) => ({ resource: `room://notes/${id}` })),
    { text: `${focus}: ${Object.keys(records.note)}` },
  ];
};
