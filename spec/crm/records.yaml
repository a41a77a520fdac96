records:
  company:
    label: { en: Company, zh: 公司 }
    softDelete: true
    titleField: name
    fields:
      name: { type: string, notBlank: true, maxLength: 200, summary: true, searchable: true, label: { zh: 名称 } }

  contact:
    label: { en: Contact, zh: 联系人 }
    titleField: name
    fields:
      name: { type: string, notBlank: true, maxLength: 200, summary: true, searchable: true, label: { zh: 姓名 } }
      email: { type: string, format: email, maxLength: 254, unique: true, summary: true, label: { zh: 邮箱 } }
      company?: { type: string, references: company, onDelete: clear, summary: true, label: { zh: 公司 } }

  deal:
    label: { en: Deal, zh: 商机 }
    softDelete: true
    fields:
      title: { type: string, notBlank: true, maxLength: 200, summary: true, searchable: true, label: { zh: 标题 } }
      amount: { type: decimal, minimum: 0, summary: true, label: { zh: 金额 } }
      discount: { type: integer, minimum: 0, maximum: 100, default: 0, label: { en: Discount in %, zh: 折扣（%） } }
      company?: { type: string, references: company, onDelete: restrict, label: { zh: 公司 } }
      stage:
        enum: [open, won, lost]
        default: open
        summary: true
        label: { zh: 阶段 }
        labels: { open: { zh: 跟进中 }, won: { zh: 赢单 }, lost: { zh: 输单 } }
      private: { type: boolean, default: false, summary: true, label: { zh: 仅自己可见 } }
      owner: { type: string, from: $account, summary: true, label: { zh: 负责人 } }
      team: { type: string, from: $claims.team, summary: true, label: { zh: 团队 } }
