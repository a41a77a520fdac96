tools:
  create_memo:
    description: Save a memo, such as an account, a card or a key. Values under labels like "password" are kept secret.
    create: memo
  create_todo:
    description: Add a todo, with optional steps.
    create: todo
  create_note:
    description: Add a note.
    create: note
  create_diary:
    description: Add a diary entry, in Markdown or HTML. HTML is cleaned.
    create: diary
  create_path:
    description: Save a file or folder path, as text.
    create: path

  update_memo:
    description: Change a memo. Passing fields replaces them all. Changing its group removes its star and pin.
    update: memo
  update_todo:
    description: Change a todo. Passing subTexts replaces them all, and unchecks everything.
    update: todo
  update_note:
    description: Change a note.
    update: note
  update_diary:
    description: Change a diary entry. Its format stays.
    update: diary
  update_path:
    description: Change a saved path.
    update: path

  delete_item:
    description: Move an item to the recycle bin.
    delete: &kinds [memo, todo, note, diary, path]
  list_items:
    description: List items without their text, newest first. Without type, lists every kind that you may read.
    list: *kinds
    page: { default: 100, max: 500 }
  read_item:
    description: Read one item in full. Secrets are masked.
    read: *kinds
  search_items:
    description: Find items that contain a text, newest first. Secrets are not searched.
    search: *kinds
    page: { default: 100, max: 500 }
