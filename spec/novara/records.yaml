types:
  memoField:
    label: { type: string, notBlank: true, maxLength: 1000, searchable: true }
    value:
      type: string
      searchable: true
      secret:
        - field: label
          mentions:
            [
              密码,
              邮箱密码,
              CVV,
              API Key,
              卡号,
              证件号,
              password,
              passwd,
              apikey,
              api_key,
              密钥,
              secret,
              token,
              key,
              totp,
            ]
        - { field: label, looksLike: secretName }
        - { looksLike: credential }
    canCopy?: boolean

records:
  memo:
    softDelete: &bin { keep: 7d }
    titleField: name
    hooks: ../../servers/novara/memo.ts
    fields:
      name: &title { type: string, notBlank: true, maxLength: 1000, searchable: true }
      type: { enum: [邮箱, 账户, API Key, 网站, 银行卡, WiFi, 证件, 自定义] }
      keyInfo?:
        type: string
        searchable: true
        secret: [{ field: type, is: [银行卡, 证件] }, { looksLike: credential }]
      fields?: memoField[]
      groupId?: { type: string, references: group, summary: true }
      iconKey?: &icon { type: string, maxLength: 1000 }
      isPinned: &mark { type: boolean, default: false, readOnly: true, summary: true }
      isStarred: *mark

  todo:
    softDelete: *bin
    hooks: ../../servers/novara/todo.ts
    fields:
      title: *title
      mainText: { type: string, notBlank: true, searchable: true }
      subTexts?: { type: "string[]", searchable: true }
      checkedStates: { type: "boolean[]", maxItems: 1001, readOnly: true }
      iconKey?: *icon
      isPinned: *mark
      isStarred: *mark

  note:
    softDelete: *bin
    fields:
      title: *title
      content: &body { type: string, notBlank: true, maxLength: 1000000, searchable: true }
      iconKey?: *icon
      isPinned: *mark
      isStarred: *mark

  diary:
    softDelete: *bin
    plainId: true
    fields:
      title: *title
      content: { <<: *body, html: { field: format, is: [html] } }
      format: { enum: [markdown, html], default: markdown, immutable: true }
      isPinned: *mark
      isStarred: *mark

  path:
    softDelete: *bin
    titleField: name
    fields:
      name: *title
      path: { type: string, notBlank: true, searchable: true }
      note?: { type: string, searchable: true }
      isPinned: *mark
      isStarred: *mark

  # The owner's alone: no tool touches it.
  group:
    titleField: name
    fields:
      name: { type: string, notBlank: true, maxLength: 200 }
