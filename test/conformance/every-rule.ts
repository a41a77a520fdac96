/** A sound server with each kind of rule, and all else that a record can demand of its rows. */
export const EVERY_RULE = {
  "spec.yaml": `
specVersion: 1
server: { name: every-rule, version: 1.0.0, http: {} }
types:
  refund: { cents: { type: integer, minimum: 1 }, repos?: "string[]", card: { fields: { country: string } } }
  tally: { count: integer }
records:
  customer:
    fields: { title: { type: string, summary: true, searchable: true } }
  order:
    softDelete: true
    unique: [[region, number]]
    fields:
      title: { type: string, summary: true, searchable: true }
      customer?: { type: string, references: customer, onDelete: cascade }
      region: { enum: [eu, us, cn] }
      number: { type: integer, minimum: 0, maximum: 50 }
      total?: { type: decimal, summary: true, minimum: -5 }
      due?: { type: string, format: date-time }
      clerk: { type: string, from: $account }
tools:
  add_customer: { description: Add., create: customer }
  drop_customer: { description: Drop., delete: customer, confirm: true }
  add_orders: { description: Add., create: order, many: 3 }
  edit_order: { description: Edit., update: order, clearable: true }
  drop_order: { description: Drop., delete: order }
  orders: { description: List., list: order, orders: [total, -total], filters: { regions: { in: region } } }
  count_orders: { description: Count., handler: ./count.ts, needs: [read:order], output: tally }
  sum_orders: { description: Count., sql: "select count(*) as count from {order}", output: tally }
  refund: { description: Refund., handler: ./refund.ts, needs: [], input: refund, output: tally, confirm: { by: console } }
permissions:
  claims: { customer?: string, regions?: { type: "string[]", enum: [eu, us, cn] }, repos?: "string[]", limit?: integer }
  roles:
    clerk: { read: all, create: all, update: all, delete: all }
    boss: { read: all, create: all, update: all, delete: all }
  rules:
    regions: { on: [read:order], except: [boss], rows: [{ region: { in: $claims.regions } }, { customer: $claims.customer }] }
    small: { on: [create:order, update:order], except: [boss], rows: { total: { atMost: "99.95" } } }
    recent: { on: [delete:order], except: [boss], rows: [{ due: { atLeast: 2026-01-01T00:00:00Z } }, { clerk: $account }] }
    numbered: { on: [create:order], arguments: { number: { atLeast: 10 } } }
    refunds:
      tools: [refund]
      except: [boss]
      arguments:
        - { cents: { atMost: $claims.limit }, card.country: { notIn: [XX, $$YY] } }
        - { repos: { in: $claims.repos } }
`,
  "count.ts":
    "export default async (_, { records }) => ({ count: await records.order.count({ number: { atLeast: 0 } }) });",
  "refund.ts": "export default ({ cents }) => ({ count: cents });",
};
