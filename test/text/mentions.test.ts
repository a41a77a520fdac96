import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { mentions } from "../../runtime/text/mentions.js";

const TERMS = "密码,邮箱密码,CVV,API Key,卡号,证件号,password,passwd,apikey,api_key,密钥,secret,token,key,totp".split(
  ",",
);

describe("mentions", () => {
  it.each([
    ...["Access Token", "apiKey", "APIKey", "api-key", "API_KEY", "AWSSecretKey", "password2", "PassWord", "CVV2"],
    ...["pass\u200bword", "my\u200btoken", "to\u00adken", "pass\u3164word", "ｐａｓｓｗｏｒｄ", "𝐭𝐨𝐤𝐞𝐧", "pässword"],
    ...["支付密码", "密 码", "我的token", "token值", "SSHkey", "2key", "API Keys", "🔑key", "keyboard key"],
  ])("finds a term in %j", (label) => {
    expect(mentions(label, TERMS)).toBe(true);
  });

  it.each(["keyboard", "KEYBOARD", "monkey", "Monkeys", "Tokenizer", "secretary", "Keystone", "用户名", "号码", ""])(
    "finds none in %j",
    (label) => {
      expect(mentions(label, TERMS)).toBe(false);
    },
  );

  it.each([
    ["新しいﾊﾟｽﾜｰﾄﾞです", "パスワード", true],
    ["エネルギー", "キー", false],
    ["Мой ПАРОЛЬ", "пароль", true],
    ["парольный", "пароль", false],
    ["STRASSE", "straße", true],
    ["abc", "a.c", false],
    ["abc", ".*", false],
    ["a.*c", ".*", true],
    ["pin (old)", "(old", true],
    ["a b", " ", false],
    ["a b", "", false],
  ])("in %j, the term %j: %s", (text, term, found) => {
    expect(mentions(text, [term])).toBe(found);
  });

  it("finds a term however its letters are disguised", () => {
    const disguise = fc.constantFrom<(letter: string) => string>(
      (letter) => letter.toUpperCase(),
      (letter) => letter.toLowerCase(),
      (letter) => `${letter}\u200d`,
      (letter) => letter.replace(/[!-~]/, (ascii) => String.fromCharCode(ascii.charCodeAt(0) + 0xfee0)),
    );
    const disguises = fc.array(disguise, { minLength: 8, maxLength: 8 });
    fc.assert(
      fc.property(fc.constantFrom(...TERMS), disguises, fc.string(), fc.string(), (term, each, before, after) => {
        const disguised = [...term].map((letter, index) => each[index]?.(letter)).join("");
        expect(mentions(`${before} ${disguised} ${after}`, TERMS)).toBe(true);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it("reads to the end of a long text", () => {
    const filler = "keyboard".repeat(10_000) + "\u0301\u0316".repeat(50_000);
    expect([mentions(filler, TERMS), mentions(`${filler} key`, TERMS)]).toEqual([false, true]);
  });
});
