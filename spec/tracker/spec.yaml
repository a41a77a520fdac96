specVersion: 1
server:
  name: tracker
  version: 1.0.0
  http: {}
  config:
    url: { type: string, format: uri, env: TRACKER_URL }
    key: { type: string, env: TRACKER_KEY, secret: true }
services:
  tracker: { url: $config.url, auth: { bearer: $config.key }, headers: { x-api-version: "2" } }
types:
  issue: { number: integer, title: string, state: string, body?: { type: string, clip: 2000 } }
tools:
  list_projects:
    { description: List the projects., request: GET /projects, needs: [read:project], output: { items: "string[]" } }
  list_issues:
    description: List a project's issues.
    request: GET /projects/{project}/issues
    needs: [read:issue]
    input: { project: string, state?: { enum: [open, closed] }, labels?: { type: "string[]", join: "," } }
    paging: link
    output: { items: "issue[]" }
  get_issue:
    description: Read one issue.
    request: GET /projects/{project}/issues/{number}
    needs: [read:issue]
    input: { project: string, number: integer }
    output: issue
  read_file:
    description: Read a file of a project.
    request: GET /projects/{project}/files/{path}
    needs: [read:project]
    input: { project: string, path: { type: string, segments: true } }
  open_issue:
    description: Open an issue.
    request: POST /projects/{project}/issues
    needs: [create:issue]
    input: { project: string, title: string, body?: string }
    send: { author: $account }
    output: issue
  close_issue:
    description: Close an issue.
    request: PATCH /projects/{project}/issues/{number}
    needs: [update:issue]
    input: { project: string, number: integer }
    send: { state: closed, closedBy: $account }
    output: issue
  delete_issue:
    description: Delete an issue for good.
    request: DELETE /projects/{project}/issues/{number}
    needs: [delete:issue]
    input: { project: string, number: integer }
  refund:
    description: Refund an invoice, in whole or in part.
    request: POST /invoices/{invoice}/refunds
    needs: [create:refund]
    input: { invoice: string, cents: { type: integer, minimum: 1, as: amount } }
    encoding: form
    confirm: Refund {cents} cents of {invoice}?
    output: { id: string }
permissions:
  claims: { projects: "string[]" }
  roles:
    writer: { read: all, create: [issue], update: [issue] }
    admin: { read: all, create: all, update: all, delete: all }
  defaultRole: writer
  rules:
    own-projects:
      { on: [create:issue, update:issue], except: [admin], arguments: { project: { in: $claims.projects } } }
