export default () => [{ type: "text", text: "Some text." }];
