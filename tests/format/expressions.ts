// Expressions that behavior must evaluate as Node does. Each is source text, since much of it is odd on purpose.

const lines = (text: string) => text.trim().split("\n");

export const SAME_AS_NODE: Record<string, string[]> = {
  URL: lines(String.raw`
["https://u:p@EXAMPLE.test:443/a/../b c?q=é#x y", "http://bücher.test", "mailto:a@b.test", "http://[::1]:80/", "http://0x7f.1/", "file:///C:/x", "ws://h/%7e%zz"].map((t) => { const u = new URL(t); return [u.href, u.origin, u.protocol, u.username, u.password, u.host, u.hostname, u.port, u.pathname, u.search, u.hash] })
["", "?a", "#b", "//other.test", "../../..", "\\x", " \t/y\n"].map((t) => new URL(t, "https://h.test/a/b?c#d").href)
new URL("no scheme")
[URL.canParse("/a"), URL.canParse("/a", "http://h.test"), URL.canParse("http://a b")]
Object.entries({ protocol: "https", username: "a@b", password: "é", host: "o.test:8", hostname: "x.test", port: "443", pathname: "a b", search: "q=1 2", hash: "#h", href: "ftp://f.test" }).map(([k, v]) => Object.assign(new URL("http://h.test:81/p?s#f"), { [k]: v }).href)
["port", "protocol", "host"].map((k) => Object.assign(new URL("http://h.test:81/"), { [k]: "no good" }).href)
["port", "search", "hash", "pathname"].map((k) => Object.assign(new URL("http://h.test:81/p?s#f"), { [k]: "" }).href)
((u) => (u.searchParams.append("b", "x y~"), u.searchParams.delete("a"), u.href))(new URL("http://h.test/?a=1"))
((u, p = u.searchParams) => (u.search = "?z=9", [...p]))(new URL("http://h.test/?a=1"))
[JSON.stringify({ u: new URL("http://h.test") }), Object.prototype.toString.call(new URL("a:b"))]
`),
  URLSearchParams: lines(String.raw`
[...new URLSearchParams("?a=1&a=2&b&=c&&d=%zz&e=%E2%82&f=a+b%2Bc&g==")]
String(new URLSearchParams({ "a b": "!'()*-._~", é: "😀", n: null, lone: "\ud800" }))
String(new URLSearchParams([["a", 1], ["a", 2]]))
new URLSearchParams([["a"]])
((p) => (p.set("b", "0"), p.sort(), [String(p), p.size, p.get("x"), p.getAll("a"), p.has("a", "2"), [...p.keys()]]))(new URLSearchParams("b=1&a=2&b=3&a=1"))
Object.fromEntries(new URLSearchParams(new URLSearchParams("a=1&a=2")))
`),
  text: lines(String.raw`
[...new TextEncoder().encode("aé€😀\ud800")]
((b) => [new TextEncoder().encodeInto("aé😀", b), [...b]])(new Uint8Array(5))
[[0xef, 0xbb, 0xbf, 97], [0xc3], [0xed, 0xa0, 0x80], [0xf0, 0x9f, 97], [0]].map((b) => new TextDecoder().decode(new Uint8Array(b)))
new TextDecoder("utf-8", { ignoreBOM: true }).decode(new Uint8Array([0xef, 0xbb, 0xbf]).buffer)
new TextDecoder("utf-8", { fatal: true }).decode(new Uint8Array([0xff]))
((d) => [d.decode(new Uint8Array([0xe2, 0x82]), { stream: true }), d.decode(new Uint8Array([0xac]))])(new TextDecoder())
[new TextDecoder("UTF-16LE").decode(new Uint8Array([0xac, 0x20])), new TextDecoder("latin1").decode(new Uint8Array([0xe9]))]
new TextDecoder().decode(new Uint8Array([97, 98, 99]).subarray(1))
["Shift_JIS", "euc-kr", "koi8-r", "iso-8859-2", "utf-16be"].map((l) => new TextDecoder(l)).map((d) => [d.encoding, d.decode(new Uint8Array([0xb0, 0xa1]))])
new TextDecoder("x-unheard-of")
[btoa(""), btoa("\xff\x00a"), btoa(12), atob(" YW\nI "), atob("YQ"), atob("/w==")]
btoa("€")
atob("a")
atob("-_-_")
`),
  Buffer: lines(String.raw`
["utf8", "latin1", "ascii", "utf16le", "hex", "base64", "base64url"].map((e) => Buffer.from("é?>😀").toString(e))
["w6k_Pg", "w6k/Pg==", "w6\nk", "Y", "YQ==YQ==", "", "YR"].map((t) => [...Buffer.from(t, "base64")])
["00ff", "0", "0g11", "ABCDE"].map((t) => [...Buffer.from(t, "hex")])
[Buffer.byteLength("é😀"), Buffer.byteLength("YQ==", "base64"), Buffer.isBuffer(new Uint8Array()), Buffer.from("a") instanceof Uint8Array]
[Buffer.concat([Buffer.from("ab"), new Uint8Array([99])]).toString(), Buffer.alloc(3, "ab").toString(), JSON.stringify(Buffer.from([1, 257]))]
((b) => [b.subarray(1, 3).toString(), b.slice(-2).toString("hex"), b.toString("utf8", 1, 2), b.indexOf("cd"), b.includes("x"), b.equals(Buffer.from("abcd")), "" + b])(Buffer.from("abcd"))
Buffer.from([0xef, 0xbb, 0xbf, 0xff]).toString()
Buffer.from("x".repeat(300000)).toString("latin1").length
Buffer.from("a", "klingon")
Buffer.from(5)
`),
  structuredClone: lines(`
((c) => [c.d.toISOString(), [...c.m], [...c.s], String(c.r), [...c.b], String(c.n), "u" in c])(structuredClone({ d: new Date(5), m: new Map([[1, {}]]), s: new Set("a"), r: /a/gi, b: new Uint8Array([1]), n: 1n, u: undefined }))
((a) => (a.self = a, ((c) => [c.self === c, c === a])(structuredClone(a))))({})
structuredClone(new (class Point { x = 1; get y() { return 2 } })())
structuredClone({ f() {} })
`),
  Date: lines(`
["2026-03-08", "2026-03", "2026", "2026-03-08T01:30", "2026-03-08T01:30:00.123456789Z", "2026-03-08T01:30:00+0530", "2026-03-08 01:30:00", "2026-03-08t01:30:00z", "2026-02-30", "2026-02-32", "2026-13-01", "2026-03-08T24:00:00Z", "2026-03-08T01:30:60Z", "+012026-03-08T00:00:00Z", "0001-01-01T00:00:00Z"].map(Date.parse)
["Sun, 08 Mar 2026 01:30:00 GMT", "Sun, 8 Mar 2026 01:30:00 -0500 (EST)", "March 8, 2026 1:30 PM", "8 Mar 26", "3/8/2026", "2026/03/08", "2026-3-8", "Mar 8 2026 01:30 PST", "", "tomorrow", "1772933400", "12"].map(Date.parse)
[new Date(2026, 2, 8, 1), new Date(99, 0), new Date("2026-03-08"), new Date(new Date(7)), new Date(null), new Date(undefined), new Date(9e15), new Date([2026, 3])].map(Number)
((d) => [String(d), d.toDateString(), d.toTimeString(), d.toUTCString(), d.toJSON(), d.getHours(), d.getDay(), d.getTimezoneOffset()])(new Date(1772933400123))
((d) => (d.setMonth(13, 31), d.setHours(25), d.toISOString()))(new Date(0))
[new Date(0) instanceof Date, new Date(0).constructor === Date, Date.name, Date.length, typeof Date(), new (class Later extends Date {})(5).getTime(), String(new Date(NaN))]
new Date(NaN).toISOString()
`),
  locales: lines(String.raw`
["b", "A", "é", "a", "Z", "_x", "-y", "10", "9", "a b", "ab", "ß", "ss", "Ø", "花", "😀", ""].sort((a, b) => a.localeCompare(b))
["a10", "a9", "A9", "a09"].sort(new Intl.Collator("en", { numeric: true }).compare)
["base", "accent", "case", "variant"].map((sensitivity) => ["A", "á"].map((o) => "a".localeCompare(o, undefined, { sensitivity })))
["de", "sv", "en-GB"].map((l) => "ä".localeCompare("z", l))
[["a", "A"].sort(new Intl.Collator("en", { caseFirst: "upper" }).compare), "a-b".localeCompare("ab", "en", { ignorePunctuation: true }), "e\u0301".localeCompare("é")]
[1234567.891, -0.0005, 1e21, NaN, 12345678901234567890n].map((n) => n.toLocaleString("en-US"))
["USD", "EUR", "JPY"].map((currency) => new Intl.NumberFormat("en-US", { style: "currency", currency }).format(-1234.505))
[(1.005).toLocaleString(undefined, { maximumFractionDigits: 2 }), (0.256).toLocaleString("en", { style: "percent" }), [1000, 2].toLocaleString()]
((d) => [d.toLocaleString(), d.toLocaleDateString("en-US"), d.toLocaleTimeString("en-US"), d.toLocaleDateString("en-US", { weekday: "long", year: "numeric", month: "short", day: "numeric", timeZone: "UTC" }), new Intl.DateTimeFormat("en-US", { month: "long", year: "numeric" }).format(d)])(new Date(1772976600000))
["İ".toLocaleLowerCase(), "ß".toLocaleUpperCase("en-US"), "I".toLocaleLowerCase("tr"), "i".toLocaleUpperCase("tr")]
["de-DE", "fr-FR", "en-IN", "es-ES"].flatMap((locale) => [(-1234567.891).toLocaleString(locale), (0.256).toLocaleString(locale, { style: "percent" }), (1234.5).toLocaleString(locale, { style: "currency", currency: "EUR" })])
[-0, 1e-7, Infinity, 5].map((n) => [n.toLocaleString("en", { minimumIntegerDigits: 2, useGrouping: false }), n.toLocaleString("en", { style: "currency", currency: "kwd", currencyDisplay: "code" }), n.toLocaleString("en", { style: "currency", currency: "USD", maximumFractionDigits: 0 })])
["en-US", "en-CA", "en-GB", "de-DE", "fr-FR", "sv-SE", "ja-JP"].map((locale) => new Date(1738551845000).toLocaleString(locale, { timeZone: "America/New_York" }))
["en-US", "de-DE", "fr-FR"].flatMap((locale) => [{ dateStyle: "full" }, { dateStyle: "medium", timeStyle: "short" }, { month: "short", day: "numeric" }, { weekday: "long", month: "long", day: "numeric" }, { hour: "2-digit", minute: "2-digit", hour12: false }].map((options) => new Intl.DateTimeFormat(locale, { ...options, timeZone: "Asia/Kolkata" }).format(1738551845000)))
[1741503599000, 1741503600000].map((ms) => ["short", "long", "longOffset"].map((timeZoneName) => new Date(ms).toLocaleTimeString("en-US", { timeZone: "america/new_york", timeZoneName })))
new Intl.DateTimeFormat("en-US", { timeZone: "Asia/Tokyo", year: "numeric", month: "2-digit", day: "2-digit", hour: "2-digit", minute: "2-digit", hourCycle: "h23" }).formatToParts(1738594800000)
new Intl.DateTimeFormat("en-US", { timeZone: "Mars/Olympus" })
new Date(0).toLocaleDateString("en-US", { timeStyle: "short" })
(1).toLocaleString("en-US", { style: "currency", currency: "dollars" })
`),
  language: lines(String.raw`
[String(2n ** 64n % 97n), BigInt.asUintN(8, -1n).toString(16), (0.1 + 0.2).toString(), 1e21 + "", (1.005).toFixed(2), (255.5).toString(16), (1234.5).toPrecision(2)]
["Zoë 花 1".match(/\p{L}+/gu), "é".normalize("NFD").length, "ﬁ".normalize("NFKC"), "a1".replace(/(?<l>[a-z])(?=\d)/, "$<l>-"), /(?<=\$)\d+/.exec("$42")[0]]
[[3, 1, 2].toSorted(), [1, 2].at(-1), [1, 2, 3].findLast((n) => n < 3), Object.hasOwn({}, "a"), "a.b".replaceAll(".", "$&$&"), Object.keys({ b: 1, 2: 1, a: 1, 1: 1 })]
Array.from({ length: 40 }, (_, n) => [n % 3, n]).sort((a, b) => a[0] - b[0]).map((p) => p[1])
[encodeURIComponent("é/'"), JSON.stringify("\ud800\u2028"), parseInt("0x1f"), Number("1_0"), Math.round(-0.5), Math.max(...Array.from({ length: 20000 }, (_, n) => n))]
decodeURIComponent("%")
(function depth(n) { return n && 1 + depth(n - 1) })(5000)
`),
};

/** Node can answer these. Behavior must say that it cannot, naming the thing on the right. */
export const REFUSED: [string, string][] = [
  ['new Date(0).toLocaleDateString("th-TH")', "th-TH"],
  ['new Date(0).toLocaleDateString("en-US", { era: "long" })', "era"],
  ['new Intl.NumberFormat("en-US", { notation: "compact" }).format(1200)', "notation"],
  ['new Intl.PluralRules("en").select(1)', "PluralRules"],
  ["setTimeout(() => {}, 0)", "setTimeout"],
  ["process.version", "process"],
  ["crypto.randomUUID()", "crypto"],
];

/** A module whose `answer(n)` is the JSON of the nth expression, or the kind of error that it throws. */
export const evaluator = (expressions: string[]) => `
const cases = [${expressions.map((text) => `() => (${text})`).join(",\n")}];
function answer(n) {
  try {
    return { json: JSON.stringify(cases[n]()) };
  } catch (error) {
    return { throws: error.name, message: error.message };
  }
}
`;
