export default (input: object) => {
  console.log("A handler prints.");
  return { received: JSON.stringify(input) };
};
