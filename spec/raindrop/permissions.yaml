permissions:
  roles:
    reader: { read: all }
  defaultRole: reader
  rateLimit: { calls: 120, per: 1m }
  tokens: { prefix: rdmcp_ }
