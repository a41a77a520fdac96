permissions:
  resources: [memo, todo, note, diary, path]
  roles:
    # What approval gives. Memos hold the secrets, so a client gets none of their cells until the owner sets one.
    reader: { read: [todo, note, diary, path] }
    editor: { read: all, create: all, update: all, delete: all }
  defaultRole: reader
  switches:
    deletes: { guards: delete, default: false }
  rateLimit: { calls: 6000, per: 1m }
  tokens: { prefix: nv_ }
