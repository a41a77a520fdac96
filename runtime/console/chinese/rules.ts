/** Claims, rules, confirmations, and what keeps rows consistent. */
export const RULE_WORDS: Readonly<Record<string, string>> = {
  Confirmations: "待确认",
  "These calls wait for a person. What you allow runs once, with just these arguments.":
    "这些调用在等待人工确认。你允许的调用只会以所列参数执行一次。",
  "Run {tool}?": "执行 {tool}？",
  "Waits until": "有效期至",
  "Allow once": "允许一次",
  "No call is waiting": "没有待确认的调用",
  "A call that needs your agreement appears here at once.": "需要你同意的调用会立即出现在这里。",
  "Allowed. Ask your AI client to try again.": "已允许。请让 AI 客户端重试。",
  "The call is refused.": "已拒绝该调用。",
  "No such call is waiting.": "没有这个待确认的调用。",
  "It may have been answered, or expired.": "它可能已被处理或已过期。",
  "A person must confirm this call.": "此调用需要人工确认。",
  "The client was asked to have its user confirm this call.": "已请客户端让用户确认此调用。",
  "Confirmed in the client.": "已在客户端确认。",
  "Confirmed in the console.": "已在控制台确认。",
  "The user did not confirm this call.": "用户没有确认此调用。",
  "This call was not confirmed.": "此调用未获确认。",
  "That confirmation is for another call, used or expired.": "该确认属于其他调用，或已使用、已过期。",

  "Not set": "未设置",
  "There is no claim {claim}.": "没有属性 {claim}。",
  "The spec's claims: {claims}.": "规格中的属性：{claims}。",
  "Save claims": "保存属性",
  "The claims are saved.": "属性已保存。",
  'Write a list as JSON, as in ["a", "b"].': '列表请写成 JSON，如 ["a", "b"]。',
  "A {record} takes its {field} from the claim {claim}, which you lack.":
    "{record}的“{field}”取自属性 {claim}，而你没有该属性。",
  "Ask the owner to set it.": "请让所有者设置。",

  "The rule {rule} does not allow this value of {field}.": "规则 {rule} 不允许“{field}”取这个值。",
  "The rule {rule} does not allow you to create such a {record}.": "规则 {rule} 不允许你创建这样的{record}。",
  "The rule {rule} does not allow you to update such a {record}.": "规则 {rule} 不允许你把{record}改成这样。",
  "The rule {rule} does not allow you to update this {record}.": "规则 {rule} 不允许你修改此{record}。",
  "The rule {rule} does not allow you to delete this {record}.": "规则 {rule} 不允许你删除此{record}。",

  "Another {record} has the same {field}.": "已有{record}使用相同的“{field}”。",
  "A {referrer} still refers to this {record}.": "仍有{referrer}引用此{record}。",
  "Change or delete it first.": "请先修改或删除它。",
  "Deleting this {record} would affect a {referrer} that you may not change.":
    "删除此{record}会影响你无权更改的{referrer}。",

  "The client was asked to put a question to its user.": "已请客户端向其用户提问。",
  "This call must ask its user a question, and this client cannot be asked.":
    "此调用需要向用户提问，但该客户端不支持提问。",
  "Use one that has elicitation, over stdio or with revision 2026-07-28.":
    "请使用支持 elicitation 的客户端，并通过 stdio 或 2026-07-28 版协议连接。",
  "That requestState is altered, expired or for another call.": "该 requestState 已被改动、已过期或属于另一次调用。",
  "Confirmed before its question.": "已在提问之前确认。",
  "The user did not answer the question.": "用户没有回答问题。",
  "The answer does not fit the question in {fields}.": "回答中的 {fields} 不符合问题的要求。",
  "There is no such argument to complete.": "没有可补全的这个参数。",
  "There is no such resource.": "没有这个资源。",
  "There is no such prompt.": "没有这个提示词。",
};
