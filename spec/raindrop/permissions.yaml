permissions:
  roles:
    reader: { read: all, label: { zh: 读者 } }
  defaultRole: reader
  rateLimit: { calls: 120, per: 1m }
  tokens: { prefix: rdmcp_ }
