tools:
  create_company: { description: Add a company., create: company }
  list_companies: { description: List companies by name., list: company, order: name }
  delete_company:
    description: Move a company to the recycle bin.
    delete: company
    confirm: Delete the company {id}?

  create_contact: { description: Add a contact., create: contact }
  import_contacts: { description: "Add several contacts, all or none.", create: contact, many: 100 }
  update_contact: { description: Change a contact., update: contact }
  list_contacts:
    description: List contacts, newest first.
    list: contact
    filters:
      company: { equals: company }

  create_deal: { description: Open a deal for your team., create: deal }
  update_deal: { description: Change a deal., update: deal, fields: [title, amount, stage, company, private] }
  set_discount: { description: Give a deal a discount., update: deal, fields: [discount] }
  get_deal: { description: Read one deal in full., read: deal }
  list_deals:
    description: List the deals that you may see, newest first.
    list: deal
    orders: [amount, -amount]
    filters:
      stages: { in: stage }
      minAmount: { atLeast: amount }
  delete_deal: { description: Move a deal to the recycle bin., delete: deal }
  pipeline_report:
    description: Count and sum the deals that you may see, for each company and stage.
    sql: |
      select c.name as company, d.stage, count(*) as deals, sum(d.amount) as amount
      from {deal} d left join {company} c on c.id = d.company
      where :stage is null or d.stage = :stage
      group by c.id, c.name, d.stage
      order by sum(d.amount) desc, c.name, d.stage
    input:
      stage?: { enum: [open, won, lost] }
    output: { company?: string, stage: string, deals: integer, amount: decimal }

  search: { description: "Search companies, contacts and deals.", search: [company, contact, deal] }
