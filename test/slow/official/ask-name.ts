export default async (_, { ask }) => {
  const { name } = await ask("What is your name?", { name: "string" }, { key: "user_name" });
  return [{ type: "text", text: `Hello, ${name}!` }];
};
