export const OAUTH_WORDS: Readonly<Record<string, string>> = {
  "Allow this client?": "允许这个客户端吗？",
  "It asks to use {product} in your name. Allow it only if you have just asked it to connect.":
    "它请求以你的名义使用 {product}。只有在你刚刚让它连接时，才应允许。",
  "Described by": "描述文档来自",
  "Sends you to": "将跳转到",
  "That address is a program on your own device, and any program there could claim this name.":
    "该地址是你自己设备上的程序，而设备上的任何程序都可以自称这个名字。",
  "You can revoke this at any time, under Tokens.": "你可以随时在“令牌”页撤销。",
  "You are signed in as the owner. A client acts for an account, so sign in to one.":
    "你目前以所有者身份登录。客户端代表账户行事，请登录一个账户。",
  "Use another account": "换一个账户",
  "Allowed by OAuth": "通过 OAuth 授权于",
  "A client that can sign you in needs only the address. What you allow it is listed here.":
    "支持登录的客户端只需要这个地址。你给它的授权会列在这里。",
  "A client that can sign you in needs only the address. It uses this provider, whose tokens are not listed here:":
    "支持登录的客户端只需要这个地址。它使用以下身份提供方，其令牌不会列在这里：",
  "The client's request to sign you in cannot be used. Start again from the client.":
    "客户端的登录请求无法使用。请从客户端重新开始。",
  "This request has been answered, or is too old.": "这个请求已经答复过，或者已过期。",
  "Start again from the client.": "请从客户端重新开始。",
  "The sign-in provider's keys cannot be fetched.": "无法获取身份提供方的密钥。",
  "This token is not signed by the sign-in provider.": "此令牌不是身份提供方签名的。",
  "This token is for another audience.": "此令牌是发给其他受众的。",
  "This token is from another issuer.": "此令牌来自其他签发方。",
  "This token is not valid yet.": "此令牌尚未生效。",
  "This token has no valid claim {name}.": "此令牌没有有效的声明 {name}。",
  "Your sign-in gives no role on this server. Ask its owner.": "你的登录在此服务器上没有对应的角色。请联系它的所有者。",
  "This token has insufficient_scope.": "此令牌的授权范围不足（insufficient_scope）。",
  "Sign in again, and ask for {scopes}.": "请重新登录，并申请 {scopes}。",
  Client: "客户端",
  Allow: "允许",
  "This token has expired. Sign in again.": "此令牌已过期。请重新登录。",
};
