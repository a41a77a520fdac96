import { mentions, withoutWidthOrAccents } from "./mentions.js";

// What these lists match is stored in search indexes, so a change needs a new LOOKS_LIKE_REVISION.

const listed = (text: string): string[] => text.split(/,\s*/);

/** So distinct that they count inside a longer word, such as a compound or an inflected form. */
const STEMS = listed(`password, passwd, passphrase, passcode, passkey, pwd, pincode, cardnumber, seedphrase, mnemonic,
  passwort, passwört, passwoert, kennwort, kennwört, kennwoert, geheimzahl, geheimnummer, kartennummer, kartenprüf,
  ausweisnummer, passnummer, versicherungsnummer, wiederherstellungscode, sicherheitscode, zugangscode, zugangsdaten,
  contraseña, motdepasse, wachtwoord, wachtzin, toegangscode, herstelcode, herstelzin, beveiligingscode, kaartnummer,
  burgerservicenummer, lösenord, adgangskode, passord, salasana, jelszó, şifre, пароль, пароля, пароли, паролем,
  паролей, пинкод, секретн, мнемони`);

/** These count as whole words, in the sense of `mentions`: also run together, and anywhere in a script without case. */
const WORDS = [
  ...STEMS,
  ...listed(`PIN, PUK, pw, psw, pswd, PSK, OTP, TOTP, HOTP, 2FA, MFA, two factor, secret, token, key, credential, JWT,
    CVV, CVC, CSC, IBAN, SSN, xprv, card no, card num, cc number, credit card, debit card, account number,
    social security, national insurance, national ID, ID number, tax ID, passport number, passport no,
    license number, licence number, security answer, safe combination, lock combination, connection string`),
  // German, Dutch
  ...listed(`Geheimnis, Prüfnummer, Prüfziffer, Kontonummer, Steuer-ID, Sicherheitsantwort, geheim, BSN`),
  // Spanish, Portuguese
  ...listed(`clave, llave, secreto, secreta, NIP, DNI, número de tarjeta, número de la tarjeta, número de cuenta,
    frase semilla, frase de recuperación, código de seguridad, código de acceso, código de recuperación,
    códigos de recuperación, códigos de respaldo, senha, palavra-passe, chave, segredo, CPF, número do cartão,
    frase semente, frase de recuperação, código de segurança, código de acesso, código de recuperação,
    códigos de recuperação`),
  // French, Italian
  ...listed(`mots de passe, mdp, phrase de passe, secrète, clé, clef, code confidentiel, code d'accès,
    code de sécurité, code de récupération, codes de récupération, codes de secours, phrase de récupération,
    cryptogramme, numéro de carte, sécurité sociale, parola d'ordine, chiave, chiavi, segreto, segreta, numero carta,
    numero di carta, numero della carta, codice di sicurezza, codice di accesso, codice di recupero,
    codici di recupero, frase di recupero, codice fiscale`),
  // Russian, Ukrainian
  ...listed(`ключ, ключи, токен, секрет, пин, пін, СНИЛС, номер карты, номер картки, номер счёта, номер паспорта,
    код доступа, код безопасности, код восстановления, коды восстановления, резервные коды, кодовое слово,
    кодовая фраза, сид-фраза, фраза восстановления`),
  // Simplified and Traditional Chinese
  ...listed(`密码, 密碼, 口令, 密钥, 密鑰, 秘钥, 秘鑰, 私钥, 私鑰, 金钥, 金鑰, 令牌, 權杖, 助记词, 助記詞, 种子短语, 種子短語, 卡号,
    卡號, 证件号, 證件號, 身份证, 身份證, 身分證, 护照号, 護照號, 验证码, 驗證碼, 安全码, 安全碼, 恢复码, 恢復碼, 恢复代码, 復原碼,
    备用码, 備用碼, 授权码, 授權碼, 通行码, 通行碼, 密保`),
  // Japanese
  ...listed(`パスワード, パスフレーズ, パスコード, パスキー, 暗証, 合言葉, 秘密, 暗号鍵, 暗号化キー, APIキー, アクセスキー,
    プライベートキー, セキュリティキー, シークレット, トークン, カード番号, 口座番号, 認証コード, セキュリティコード, リカバリーコード,
    バックアップコード, 回復コード, シードフレーズ, リカバリーフレーズ, ニーモニック, マイナンバー`),
  // Korean
  ...listed(`비밀, 비번, 패스워드, 핀번호, 개인키, 보안키, 인증키, 암호키, 암호문, API키, 액세스키, 시크릿, 토큰, 카드번호, 계좌번호,
    인증번호, 보안코드, 복구코드, 백업코드, 복구문구, 시드문구, 니모닉, 주민등록번호, 주민번호, 여권번호`),
  // Polish, Czech, Turkish, Romanian, Greek, Indonesian, Vietnamese, Arabic, Persian, Hebrew, Hindi, Thai
  ...listed(`hasło, hasła, klucz, heslo, parola, κωδικός πρόσβασης, kata sandi, mật khẩu, كلمة المرور, كلمة السر,
    رمز عبور, گذرواژه, סיסמה, סיסמא, पासवर्ड, รหัสผ่าน`),
];

/** Short words that are a part of too many others count after what says whose they are, as in "wifipass". */
const OWNERS = `wifi wlan wpa wep router api app access auth admin root user login master account mail db sql ssh gpg pgp
  vpn ftp sim card atm bank phone door alarm wallet private priv secret signing encryption license licence product
  recovery backup security`;

const RUN_TOGETHER = new RegExp(
  [
    ...STEMS.map(folded),
    `(?:${OWNERS.split(/\s+/).join("|")})[ _-]?(?:key|pass|pw|pin|otp|senha|clave|seed)s?(?![a-z])`,
    "(?:recovery|backup|security|access|auth|verification|unlock|door|alarm|one.?time)[ _-]?codes?(?![a-z])",
    "(?:recovery|backup|seed|pass)[ _-]?(?:phrase|word)",
    "(?:token|secret|schlue?ssel|sleutel)s?(?![a-z])",
    // With another word beside them, as in "Boarding pass", these mean something else.
    "^(?:pass|seed|passport) ?\\d*$",
    `${folded("암호")}(?![\\u1100-\\u11ff])`,
  ].join("|"),
);

function folded(text: string): string {
  return withoutWidthOrAccents(text)
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .toLowerCase();
}

/** Whether a label names something secret, in the words that people use for one. */
export function namesSecret(label: string): boolean {
  return RUN_TOGETHER.test(folded(label).trim()) || mentions(label, WORDS);
}
