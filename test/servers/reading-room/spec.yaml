# Resources, prompts, progress and questions, with every kind of guard around them.
specVersion: 1
server:
  name: reading-room
  version: 1.0.0
  http: {}
  pipe: {}
  config:
    key: { type: string, env: ROOM_KEY, secret: true }

records:
  note:
    owned: true
    fields:
      title: { type: string, summary: true }
      shelf: { enum: [open, closed], default: open }
      pin?: { type: string, secret: true, revealTo: [keeper] }

tools:
  add_note: { description: Add a note., create: note }
  get_note: { description: Read a note., read: note }
  list_notes: { description: List notes., list: note }
  get_floor:
    description: Describe a floor.
    handler: ./floor.ts
    needs: []
    input: { floor: integer, wing: { enum: [east, west] } }
    output: { floor: integer, wing: string }
  count: { description: Count to three., handler: ./count.ts, needs: [] }
  sign: { description: Write and ask twice., handler: ./sign.ts, needs: [create:note], input: { title: string } }
  sign_sure:
    description: Confirm first.
    handler: ./sign.ts
    needs: [create:note]
    input: { title: string }
    confirm: true

resources:
  note: { uri: "room://notes/{id}", description: One note., tool: get_note }
  floor: { uri: "room://floors/{floor}/{wing}.json", description: A floor., tool: get_floor, needs: [read:note] }
  rules: { uri: "room://notes/rules", description: The rules., file: ./rules.md, needs: [create:note] }

prompts:
  review:
    description: Review a note.
    input: { which?: string, tone?: { enum: [brief, blunt, kind] } }
    messages:
      - resource: "room://notes/{which}"
      - { role: assistant, text: "Tone: {tone}. Keep {{tone}}." }
      - file: ./rules.md
  latest: { description: The latest note., needs: [read:note, create:note], handler: ./latest.ts }

permissions:
  roles:
    guest: {}
    reader: { read: all, create: all }
    keeper: { read: all, create: all }
  defaultRole: guest
  switches:
    reading: { guards: read, default: true }
  rules:
    open_shelves: { on: [read:note], rows: { shelf: open }, except: [keeper] }
    east_wing: { tools: [get_floor], arguments: { wing: east }, except: [keeper] }
  rateLimit: { calls: 200, per: 1h }
