# Tools whose results, or whose clients, are out of the ordinary.
specVersion: 1
server: { name: oddities, version: 1.0.0, timeout: 1m, http: {}, pipe: {} }

records:
  note:
    owned: true
    fields:
      title: { type: string, summary: true }

tools:
  list_notes:
    description: List notes.
    list: note
    filters: { title: { equals: title } }
  echo:
    description: Return the arguments as the handler got them.
    handler: ../workbench/echo.ts
    needs: []
    input: { text?: string, point?: { fields: { x: integer } } }
    output: { received: string }
  hold:
    description: Add a note, but only once the file `release` is in the folder.
    handler: ../workbench/hold.ts
    needs: [create:note]
    input: { folder: string, title: string }
    output: { account: string, title: string }
  misbehave:
    description: Add a note, and return something unusual.
    handler: ./misbehave.ts
    needs: [create:note]
    input: { how: { enum: [link, huge, bigint, cycle] } }

permissions:
  roles:
    member: { read: all, create: all }
  defaultRole: member
  rateLimit: { calls: 1000000, per: 1m }
