import { describe, expect, test } from "vitest";
import { isPublicAddress } from "../../runtime/base/public-address.js";
import { FeedError } from "../../servers/raindrop/feed/feed-error.js";
import { normalizeFeedUrl } from "../../servers/raindrop/feed/feed-url.js";

const words = (text: string): string[] => text.split(/\s+/);

describe("isPublicAddress", () => {
  test.each(words("1.1.1.1 100.128.0.1 172.15.255.255 172.32.0.1 223.255.255.255 2606:4700::1111 64:ff9b::1.1.1.1"))(
    "accepts %s",
    (address) => expect(isPublicAddress(address)).toBe(true),
  );

  test.each(
    words(`0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 127.0.0.2 169.254.0.1 172.16.0.1 172.31.255.255 192.0.0.1 192.0.2.1
      192.168.1.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255
      :: ::1 fc00::1 fd12::1 fe80::1 fe80::1%eth0 fe80::1%br-0.1 fec0::1 ff02::1 100::1 2001:db8::1 4000::1
      ::10.0.0.1 ::a00:1 ::ffff:10.0.0.1 ::ffff:a00:1 ::ffff:0:a00:1 64:ff9b::10.0.0.1 64:ff9b::7f00:1 64:ff9b:1::101:101
      2002:a00:1::1 2001:0:101:101::f5ff:fffe example.org 16843009 01.1.1.1`),
  )("refuses %s", (address) => expect(isPublicAddress(address)).toBe(false));
});

describe("normalizeFeedUrl", () => {
  test.each([
    ["\u00A0 HTTPS://Example.ORG:443/a/../Feed#top\n", "https://example.org/Feed"],
    ["http://example.org", "http://example.org/"],
    ["https://bücher.example/my feed", "https://xn--bcher-kva.example/my%20feed"],
    ["https://ann:secret@example.org/?key=1", "https://ann:secret@example.org/?key=1"],
  ])("%j", (text, url) => {
    expect(normalizeFeedUrl(text)).toBe(url);
    expect(normalizeFeedUrl(url)).toBe(url);
  });

  test.each(["", "example.org/feed", "file:///feeds/a.xml", "javascript:1", "https://"])("refuses %j", (text) => {
    expect(() => normalizeFeedUrl(text)).toThrow(FeedError);
  });

  test("refuses a long address", () => {
    expect(() => normalizeFeedUrl("https://example.org/".padEnd(4097, "a"))).toThrow("4,096");
  });
});
