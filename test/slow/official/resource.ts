export default () => [{ type: "resource", resource: { uri: "test://note", mimeType: "text/plain", text: "A note." } }];
