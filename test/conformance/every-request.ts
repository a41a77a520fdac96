/** A sound server over an API, whose tools are found by a search. */
export const EVERY_REQUEST = {
  "spec.yaml": `
specVersion: 1
server:
  name: every-request
  version: 1.0.0
  http: {}
  catalogue: search
  config: { url: { type: string, format: uri, env: API_URL }, key: { type: string, env: API_KEY, secret: true } }
services:
  api: { url: $config.url, auth: { bearer: $config.key } }
tools:
  get_page: { description: Read a page., request: "GET /pages/{name}", needs: [read:page], input: { name: string }, output: { text: string } }
  add_page: { description: Add a page., request: POST /pages, needs: [create:page], input: { text: string }, send: { author: $account } }
permissions:
  roles: { reader: { read: all }, writer: { read: all, create: all } }
`,
};
