# The server under load. Every guard has work to do: an owner, a switch, a secret in the list, a rate limit.
specVersion: 1
server: { name: tickets, version: 1.0.0, http: {} }
records:
  ticket:
    owned: true
    titleField: subject
    fields:
      subject: { type: string, summary: true }
      status: { enum: [open, closed], default: open, summary: true }
      priority: { type: integer, default: 3, summary: true }
      phone: { type: string, secret: true, summary: true }
tools:
  create_ticket: { description: Open a ticket., create: ticket }
  update_ticket: { description: Change a ticket., update: ticket }
  list_tickets: { description: List tickets., list: ticket }
permissions:
  roles:
    agent: { read: all, create: all, update: all }
  defaultRole: agent
  switches:
    reads: { guards: read, default: true }
  rateLimit: { calls: 1000000, per: 1s }
