/** What the rest of the runtime refuses with, on a page or in the audit log. */
export const ERRORS: Readonly<Record<string, string>> = {
  "{verb}: {resource}": "{verb}{resource}",
  "This link has been used, or is too old.": "此链接已被使用或已过期。",
  "The name or the password is wrong.": "账户名或密码错误。",
  "The password is wrong. Tries left before a 30 minute wait: {n}.": "密码错误。再错 {n} 次将需要等待 30 分钟。",
  "Too many failed sign-ins. Try again in {n} s.": "登录失败次数过多，请在 {n} 秒后重试。",
  "Too many calls. Try again in {n} s.": "调用过于频繁，请在 {n} 秒后重试。",
  "There is nothing at this path.": "此路径下没有内容。",
  "Only the owner may do this.": "只有所有者可以执行此操作。",
  "Sign in to an account for this.": "此操作需要登录账户。",
  "Your role does not allow this.": "你的角色无权执行此操作。",
  "The request is too large.": "请求过大。",
  "The request could not be read.": "无法读取请求。",
  "The server failed. Its log has the cause.": "服务器出错，原因见其日志。",
};
