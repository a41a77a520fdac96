import fc, { type Arbitrary } from "fast-check";

const PIECES = [
  ...["<script>alert(1)</script>", "<img src=x onerror=alert(1)>", "<svg onload=alert(1)>", "<iframe src=/a></iframe>"],
  ...['<a href="javascript:alert(1)">', '<a href=" jav&#x09;ascript:alert(1)">', '<a href="//other.invalid">'],
  ...['<a href="/\\other.invalid">', '<a href="data:text/html,x">', '<img src="data:image/svg+xml,x">'],
  ...['<p style="position:fixed;color:red">', '<b style="color:url(x)">', "<style>*{color:red}</style>"],
  ...['<noscript><p title="</noscript><img src=x onerror=1>">', "<math><mtext><table><mglyph><style>", "<textarea>"],
  ...["<form action=/a><input name=b>", "<p><font><div>", "<table><td>", "<SCRIPT/x>", "<<b>", "<b", "&lt;script&gt;"],
  ...['<a href="https://example.org/?a=1&b=2" title="t" target="_blank">', '<img src="data:image/png;base64,AA==">'],
  ...["<p>", "</p>", "<b>", "</b>", "</a>", "<br>", "<ul><li>", '<span class="c">', "<pre>\n"],
  ...["<!-- note -->", "alpha", " 开会 ", "&amp;"],
];

/** Tags and attributes on and off the whitelist, nested any which way. */
export const MARKUP: Arbitrary<string> = fc
  .array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 8 })
  .map((pieces) => `x${pieces.join("")}`);
