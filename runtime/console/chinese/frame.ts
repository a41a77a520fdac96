/** What every page has, and signing in. */
export const FRAME: Readonly<Record<string, string>> = {
  Copied: "已复制",
  Copy: "复制",
  "The server did not answer. Reload the page.": "服务器没有响应，请刷新页面。",
  "Skip to the content": "跳到正文",
  Main: "主导航",
  Manage: "管理",
  Owner: "所有者",
  Lock: "锁定",
  "Sign out": "退出登录",
  "Sign in": "登录",
  "Sign in as the owner": "以所有者身份登录",
  "The vault is locked": "保险库已锁定",
  "Vault password": "保险库密码",
  Unlock: "解锁",
  Account: "账户",
  Accounts: "账户",
  Password: "密码",
  "The owner signs in with a one-time link. To get one, run this where the server runs:":
    "所有者通过一次性链接登录。请在运行服务器的机器上执行以下命令获取链接：",
  "The owner signs in with a one-time link.": "所有者通过一次性链接登录。",
  "Not found": "未找到",
  "Not allowed": "没有权限",
  "That did not work": "操作未成功",
  "Back to the start": "返回首页",
  "This form is from an earlier sign-in, or from another site. Reload its page.":
    "此表单来自之前的登录或其他网站，请刷新所在页面。",
};
