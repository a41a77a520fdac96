# Tools that show what a transport did with a call.
specVersion: 1
server:
  name: workbench
  version: 1.0.0
  timeout: 1m
  http: { allowedOrigins: [https://app.example] }
  pipe: {}

types:
  row: { id: string, title: string }
  point: { x: integer, label?: string }

records:
  note:
    owned: true
    fields:
      title: { type: string, summary: true }

tools:
  create_note: { description: Add a note., create: note }
  list_notes:
    description: List notes.
    list: note
    filters: { title: { equals: title } }
  list_later:
    description: List the notes with a title, after a pause.
    handler: ./list-later.ts
    needs: [read:note]
    input: { title: string }
    output: { items: "row[]" }
  echo:
    description: Return the arguments as the handler got them.
    handler: ./echo.ts
    needs: []
    input:
      text?: string
      count?: { type: integer, maximum: 100 }
      flag?: boolean
      tags?: string[]
      point?: point
      colour?: { enum: [red, green] }
      pin?: { type: string, secret: true, maxLength: 4 }
    output: { received: string }
  hold:
    description: Add a note, but only once the file `release` is in the folder.
    handler: ./hold.ts
    needs: [create:note]
    input: { folder: string, title: string }
    output: { account: string, title: string }

permissions:
  roles:
    member: { read: all, create: all }
    guest: {}
  defaultRole: member
  rateLimit: { calls: 1000000, per: 1m }
