/** What sources and services answer. */
export const OUTSIDE_WORDS: Readonly<Record<string, string>> = {
  "The service {name} gave a next page that cannot be followed.": "服务 {name} 给出的下一页无法访问。",
  "Nothing was found for these arguments.": "没有找到符合这些参数的结果。",
  "A {record} has a value of {field} that does not fit the spec.": "某条{record}的“{field}”不符合规格。",
  "The database cannot work with these arguments. Check their form and range.":
    "数据库无法处理这些参数，请检查其格式和范围。",
  "The sign-in to the service {name} did not answer.": "服务 {name} 的登录接口没有响应。",
  "The server's own credential was refused by the sign-in to the service {name}, which answered {n}.":
    "服务 {name} 的登录接口拒绝了服务器自己的凭据（{n}）。",
  "No token came from the sign-in to the service {name}, which answered {n}.":
    "服务 {name} 的登录接口没有返回令牌（{n}）。",
  "The service {name} answered {n}: {message}": "服务 {name} 返回 {n}：{message}",
  "The service {name} answered {n}.": "服务 {name} 返回 {n}。",
  "The service {name} did not answer within the tool's time limit.": "服务 {name} 未在工具的时限内响应。",
  "The service {name} answered with a redirect, which is not followed.": "服务 {name} 返回了重定向，未予跟随。",
  "The service {name} cannot be reached.": "无法连接服务 {name}。",
  "The service {name} broke off.": "服务 {name} 中断了连接。",
  "The service {name} sent more than {n} MiB.": "服务 {name} 的响应超过 {n} MiB。",
  "The reply of the service {name} does not fit the tool's output: {message}.":
    "服务 {name} 的响应不符合工具的输出：{message}。",
  "The request itself succeeded, so do not repeat it.": "请求本身已成功，请勿重复。",
  "The reply is {n} bytes that are neither text nor an image.": "响应有 {n} 字节，既不是文本也不是图片。",
  "The server's own credential was refused by the service {name}. Tell its owner.":
    "服务 {name} 拒绝了服务器自己的凭据，请告知所有者。",
  "The request may have happened, so check before you repeat it.": "请求可能已经生效，请先确认再重试。",
  "The database refused this change.": "数据库拒绝了此更改。",
  "The source {name} is busy.": "数据源 {name} 正忙。",
  "The source {name} stopped a statement that took too long.": "数据源 {name} 中止了耗时过长的语句。",
  "The source {name} does not fit the spec.": "数据源 {name} 不符合规格。",
  "The server's log has the cause.": "原因见服务器日志。",
  "The source {name} does not let the server do this.": "数据源 {name} 不允许服务器执行此操作。",
  "The source {name} refused a write where it may only be read.": "数据源 {name} 拒绝了只读场合下的写入。",
  "The source {name} is read-only.": "数据源 {name} 是只读的。",
  "The source {name} cannot be reached. Try again later.": "无法连接数据源 {name}，请稍后重试。",
  "The table of {record} does not fit the spec.": "{record}的表不符合规格。",
  "The database refused this {record}.": "数据库拒绝了此{record}。",
  "The database has such a {record} already.": "数据库中已有这样的{record}。",
  "Other rows still refer to this {record}. Change or delete them first.":
    "仍有其他记录引用此{record}，请先修改或删除它们。",
};
