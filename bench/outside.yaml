# The same list from a database and from an API that are not the server's own, with the same guards and a rule on rows.
specVersion: 1
server:
  name: outside
  version: 1.0.0
  http: {}
  config:
    desk: { type: string, env: DESK_URL, secret: true }
    api: { type: string, format: uri, env: API_URL }
    key: { type: string, env: API_KEY, secret: true }
sources:
  desk: { kind: postgres, url: $config.desk, readOnly: true }
services:
  api: { url: $config.api, auth: { bearer: $config.key } }
records:
  ticket:
    source: desk
    table: tickets
    fields: { id: integer, agent: string, subject: string, status: string, priority: integer }
types:
  row: { id: integer, subject: string, status: string, priority: integer }
tools:
  query_tickets:
    description: List tickets from the database.
    sql: select id, subject, status, priority from {ticket} order by id desc limit :limit
    input: { limit: integer }
    output: row
  fetch_tickets:
    description: List tickets from the API.
    request: GET /tickets
    needs: [read:ticket]
    input: { limit: integer }
    output: { items: "row[]" }
permissions:
  roles:
    agent: { read: all }
  defaultRole: agent
  rules:
    own-tickets: { on: [ticket], rows: { agent: $account } }
  switches:
    reads: { guards: read, default: true }
  rateLimit: { calls: 1000000, per: 1s }
