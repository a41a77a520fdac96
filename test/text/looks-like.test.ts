import { createHash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { hasCredential } from "../../runtime/text/credential-shapes.js";
import { maskCredentials } from "../../runtime/text/credentials.js";
import { namesSecret } from "../../runtime/text/secret-names.js";

const listed = (text: string) => text.split(/,\s*/);

describe("namesSecret", () => {
  it("knows the words that people use", () => {
    const labels =
      listed(`PIN, Passphrase, Passcode, pwd, OTP, 2FA, Recovery codes, Seed phrase, Card number, CVC, IBAN,
      SSN, wifipassword, privatekey, Passwort, contraseña, 私钥, 助记词, 密碼, 卡號, WLANPasswort, pincode, simpin, PIN2,
      wifi_pass, Pass, pw, dbpwd, accesstoken, clientsecret, homewifikey, Backup codes, Security answer, Passport no.,
      Kennwort, Geheimzahl, Netzwerkschlüssel, Kreditkartennummer, Clave, Número de tarjeta, Mot de passe,
      Mots de passe, motdepasse, Clé privée, Code secret, Senha, Palavra-passe, Parola d'ordine, Chiave privata,
      Wachtwoord, wifiwachtwoord, Пароль, Пароли, ПИН-код, Номер карты, Секретный вопрос, 口令, 验证码, 金鑰, 身分證字號,
      パスワード, ﾊﾟｽﾜｰﾄﾞ, 暗証番号, 秘密鍵, APIキー, 비밀번호, 카드 번호, Hasło, Şifre, ŞİFRE, Lösenord, Mật khẩu, كلمة المرور,
      पासवर्ड, รหัสผ่าน, ＰＩＮ, wifi\u200bpass\u200bword`);
    expect(labels.filter((label) => !namesSecret(label))).toEqual([]);
  });

  it("leaves other labels", () => {
    const labels = listed(`Keyboard, Spinach, Shipping, Monkey, Passport office, Username, API URL, Endpoint, Email,
      Secretary, Tokenizer, Compass, Boarding pass, Passenger, Opinion, Pinterest, Ping, Hairpin, Hotpot, Footprint,
      Postal code, Country code, Phone number, Card holder, Seed company, Turkey, Keywords, Author, Lebanon, Taliban,
      Benutzername, Schlüsselwort, Resenha, Enclave, Article, Секретарь, Подключение, Логин, 用户名, 网址, 备注, 号码, 邮箱,
      キーボード, ユーザー名, 아이디, 키보드, 암호화폐, `);
    expect(labels.filter(namesSecret)).toEqual([]);
  });
});

describe("hasCredential", () => {
  // Put together here, so that no scanner takes this file for a leak.
  const body = (length: number) => "aB3dE5gH7jK9".repeat(9).slice(0, length);
  const VENDORS = [
    ...listed(`sk-, sk-proj-, sk-ant-api03-, ghp_, gho_, github_pat_, AIza, gsk_, xai-, sk_live_, rk_test_, whsec_,
      xoxb-1234-, xapp-1-, glpat-, hf_, npm_, pypi-AgE, ya29., GOCSPX-`).map((start) => start + body(36)),
    `AKIA${body(16).toUpperCase()}`,
    `SG.${body(22)}.${body(43)}`,
    `123456789:AA${body(33)}`,
    `https://hooks.slack.com/services/T0001/B0001/${body(24)}`,
    `eyJ${body(17)}.eyJ${body(30)}.${body(20)}`,
    ...["", "RSA ", "OPENSSH "].map((kind) => `-----BEGIN ${kind}PRIVATE KEY-----\n${body(30)}\n${body(30)}`),
  ];

  it.each(VENDORS)("finds %j, alone or in a text, and a log masks it", (key) => {
    expect([key, `Use this (${key}) there`, `密钥${key}`].map(hasCredential)).toEqual([true, true, true]);
    expect(maskCredentials(`(${key})`)).not.toContain(key.slice(-8));
  });

  it.each([
    "sk-live0123456789abcdef",
    "sk-abcdefghijklmnopqrst",
    "postgres://ann:hunter2@db.test/a",
    "Server=db;User=ann;Password=hunter2",
    `https://api.test/v1?api_key=${body(12)}`,
    `Bearer ${body(20)}`,
    `otpauth://totp/ann?secret=${body(16)}`,
    `${body(20)}/${body(19)}`,
  ])("finds %j", (text) => {
    expect(hasCredential(text)).toBe(true);
  });

  it("finds every token of its own", () => {
    const tokens = Array.from({ length: 2000 }, (_, seed) =>
      createHash("sha256").update(`${seed}`).digest("base64url"),
    );
    expect(tokens.filter((token) => !hasCredential(`For the laptop: nv_${token}.`))).toEqual([]);
  });

  it.each([
    "3f2b8c1e-9d4a-4b7f-8a6c-0e5d1f2a3b4c",
    "3F2B8C1E-9D4A-4B7F-8A6C-0E5D1F2A3B4C",
    "task-list, risk-assessment-2024 and desk-1234567890",
    "sk-SK, sk-learn-notes, hf_hub_download and npm_config_registry",
    "https://api.example.org/v1/some-long-path",
    "https://api.example.org:8443/v1/users/@ann?sort=name&key=title",
    `https://docs.test/document/d/${body(44)}/edit`,
    "ssh://git@host.test:22/ann/notes.git",
    "The bearer of this note forgot the password, and the key is under the mat.",
    "12 Baker Street, London NW1 6XE",
    "/home/Ann/Projects/Toolwright2/Sources/MainWindow",
    "AbstractSingletonProxyFactoryBeanForVersion2",
    "report_Quarterly_Results_For_The_Northern_Region_1",
    "0123456789abcdef".repeat(4),
    `-----BEGIN PUBLIC KEY-----\n${body(64)}`,
    "",
  ])("leaves %j", (text) => {
    expect(hasCredential(text)).toBe(false);
  });
});

it.each([
  "a",
  "a_",
  "sk- ",
  "-sk",
  "eyJ",
  "eyJaaaaaaaaa-",
  "://a:",
  "1",
  "bearer ",
  " ",
  "-----BEGIN ",
  "wifi",
  "\u0301",
])("both read to the end of a flood of %j", (piece) => {
  // In quadratic time, this would take minutes.
  const flood = piece.repeat(400_000 / piece.length);
  expect(hasCredential(`${flood} ! postgres://ann:hunter2@db.test`)).toBe(true);
  expect(namesSecret(`${flood.slice(0, 100_000)} wifipassword`)).toBe(true);
});
