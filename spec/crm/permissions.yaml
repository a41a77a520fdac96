permissions:
  claims:
    team?: string
  roles:
    seller: { read: all, create: all, update: [contact, deal], delete: [deal], label: { zh: 销售 } }
    manager: { read: all, create: all, update: [contact, deal], delete: [company, deal], label: { zh: 经理 } }
    admin: { read: all, create: all, update: [contact, deal], delete: [company, deal], label: { zh: 管理员 } }
  defaultRole: seller
  rules:
    team-deals: { on: [deal], except: [admin], rows: { team: $claims.team } }
    private-deals: { on: [deal], except: [manager, admin], rows: [{ private: false }, { owner: $account }] }
    own-deletions: { on: [delete:deal], except: [manager, admin], rows: { owner: $account } }
    small-discounts:
      on: [create:deal]
      except: [manager, admin]
      arguments: { discount: { atMost: 10 } }
      message: A manager can give more than 10%.
    small-later-discounts:
      tools: [set_discount]
      except: [manager, admin]
      arguments: { discount: { atMost: 10 } }
      message: A manager can give more than 10%.
  rateLimit: { calls: 600, per: 1m }
