resources:
  ticket:
    uri: "helpdesk://tickets/{id}"
    description: One ticket.
    tool: get_ticket

  guide:
    uri: helpdesk://guide
    description: How we triage.
    file: ./guide.md
    needs: [read:article]

prompts:
  triage:
    description: Triage a ticket.
    needs: [read:ticket]
    input:
      id: { type: string, description: The ticket's id. }
      tone: { enum: [brief, thorough], default: brief }
    messages:
      - resource: "helpdesk://tickets/{id}"
      - text: "Triage this ticket. Be {tone}."
