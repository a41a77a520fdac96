# Each record comes twice, since an account's own rows and shared rows take their turns in different ways.
specVersion: 1
server: { name: racing, version: 1.0.0, http: {} }
records:
  own_page: { owned: true, hooks: ./next-version.ts, fields: { version: { type: integer, summary: true } } }
  shared_page: { hooks: ./next-version.ts, fields: { version: { type: integer, summary: true } } }
  own_tag: { owned: true, unique: [[name]], fields: { name: { type: string, summary: true } } }
  shared_tag: { unique: [[name]], fields: { name: { type: string, summary: true } } }
  own_folder: { owned: true, fields: { name: string } }
  shared_folder: { fields: { name: string } }
  file:
    owned: true
    fields:
      own?: { type: string, references: own_folder, onDelete: restrict, summary: true }
      shared?: { type: string, references: shared_folder, onDelete: restrict, summary: true }
  own_seat: { owned: true, fields: { show: string } }
  shared_seat: { fields: { show: string } }
  note: { owned: true, fields: { text: { type: string, summary: true } } }
tools:
  add_own_page: { description: Add., create: own_page }
  add_shared_page: { description: Add., create: shared_page }
  save_own_page: { description: Save., update: own_page }
  save_shared_page: { description: Save., update: shared_page }
  add_own_tag: { description: Add., create: own_tag }
  add_shared_tag: { description: Add., create: shared_tag }
  rename_own_tag: { description: Rename., update: own_tag }
  rename_shared_tag: { description: Rename., update: shared_tag }
  add_own_folder: { description: Add., create: own_folder }
  add_shared_folder: { description: Add., create: shared_folder }
  delete_own_folder: { description: Delete., delete: own_folder }
  delete_shared_folder: { description: Delete., delete: shared_folder }
  add_file: { description: Add., create: file }
  book_own_seat:
    description: Book one of three seats.
    handler: ./book-seat.ts
    needs: [read:own_seat, create:own_seat]
    input: { show: string, holdMs?: integer }
    output: { id: string }
  book_shared_seat:
    description: Book one of three seats.
    handler: ./book-seat.ts
    needs: [read:shared_seat, create:shared_seat]
    input: { show: string, holdMs?: integer }
    output: { id: string }
  add_note: { description: Add., create: note }
  list_notes: { description: List., list: note }
  delete_note: { description: Delete., delete: note, confirm: Delete it? }
permissions:
  roles: { writer: { read: all, create: all, update: all, delete: all } }
  defaultRole: writer
  switches: { reads: { guards: read, default: true } }
  rateLimit: { calls: 200, per: 1h }
