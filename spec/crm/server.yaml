specVersion: 1

server:
  name: crm
  version: 1.0.0
  instructions: You see the deals of your own team.
  http: {}
  pipe: { tokenEnv: CRM_MCP_TOKEN }
