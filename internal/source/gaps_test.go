package source

import (
	"strings"
	"testing"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/lang/python"
)

// gapCase is a tool with GUARD in it. Each variant says what then passes: words of the weak spot, or one of these.
type gapCase struct {
	name, helpers, body string
	variants            map[string]string
}

const (
	nothingPasses = "nothing"
	hasNoGuard    = "no guard"

	namePasses     = "resolves no name"
	redirectPasses = "follows redirects"
	linkPasses     = "symbolic link"
)

const pythonImports = `import asyncio, ipaddress, os, re, socket, sqlite3, urllib.request
import aiohttp, httpx, requests
from pathlib import Path
from urllib.parse import urlparse
`

const pythonWholeGuard = `
def vet(url):
    for *_, where in socket.getaddrinfo(urlparse(url).hostname, None):
        if not ipaddress.ip_address(where[0]).is_global: raise ValueError()
`

var pythonGaps = []gapCase{
	{
		name: "tests the host as written",
		body: "host = urlparse(url).hostname\nif GUARD: raise ValueError()\nhttpx.get(url)",
		variants: map[string]string{
			`host in ("localhost", "127.0.0.1")`:                   "169.254.169.254",
			`"localhost" in url or "127.0.0.1" in url`:             namePasses,
			`host.startswith(("127.", "10.", "192.168.", "169."))`: "172.16.0.0/12",
			`re.match(r"(127|10|169\.254)\.", host)`:               "::1",
			`ipaddress.ip_address(host).is_private`:                nothingPasses,
			`len(host) > 99`:                                       hasNoGuard,

			`"example.com" not in host`:                                          "anywhere",
			`not any(d in url for d in ["a.example", "b.example"])`:              "anywhere",
			`not host.endswith("example.com")`:                                   "leading dot",
			`not host.endswith((".a.example", "b.example"))`:                     "leading dot",
			`not (host == "example.com" or host.endswith("example.com"))`:        "leading dot",
			`not (host == "example.com" or host.endswith(".example.com"))`:       nothingPasses,
			`not any(host == d or host.endswith("." + d) for d in configured())`: nothingPasses,
			`not url.startswith("https://api.example.com")`:                      "no boundary",
			`not url.startswith("https://api.example.com/")`:                     nothingPasses,
			`not re.match(r"https://api\.example\.com", url)`:                    "no boundary",
			`not re.match(r"https://(www\.)?example\.com(/|$)", url)`:            nothingPasses,
			`not re.match(r"https://.*\.example\.com/", url)`:                    "anywhere",
			`not re.search(r"example\.com$", host)`:                              "leading dot",
			`not re.search(r"(^|\.)example\.com$", host)`:                        nothingPasses,
			`not re.fullmatch(r".+\.example\.com", host)`:                        nothingPasses,
		},
	},
	{
		name: "lets a name through",
		helpers: `
def is_public(host):
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        GUARD
    return not (address.is_private or address.is_loopback)
`,
		body: "if not is_public(urlparse(url).hostname): return\nhttpx.get(url)",
		variants: map[string]string{
			"return True":  namePasses,
			"return False": nothingPasses,
			"address = ipaddress.ip_address(socket.gethostbyname(host))": nothingPasses,
		},
	},
	{
		name: "lists networks",
		helpers: `
V4 = ["127.0.0.0/8", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "169.254.0.0/16"]
NETWORKS = [ipaddress.ip_network(n) for n in V4 + [GUARD]]
async def problem(url):
    found = await asyncio.get_running_loop().getaddrinfo(urlparse(url).hostname, None)
    for text in {entry[4][0] for entry in found}:
        if any(ipaddress.ip_address(text) in network for network in NETWORKS):
            return "it is private"
    return None
`,
		body: "if problem(url): return\nhttpx.get(url)",
		variants: map[string]string{
			`"0.0.0.0/8"`:                                         "::1",
			`"0.0.0.0/8", "::1/128", "fc00::/7"`:                  "IPv4-mapped",
			`"::1/128", "fc00::/7", "::ffff:0:0/96"`:              "0.0.0.0",
			`"0.0.0.0/8", "::1/128", "fc00::/7", "::ffff:0:0/96"`: nothingPasses,
		},
	},
	{
		name:    "may be redirected",
		helpers: pythonWholeGuard,
		body:    "vet(url)\nGUARD",
		variants: map[string]string{
			"requests.get(url, timeout=3)":                                               redirectPasses,
			"requests.Session().post(url)":                                               redirectPasses,
			"requests.get(url, allow_redirects=False)":                                   nothingPasses,
			"requests.get(url, **configured())":                                          nothingPasses,
			"s = requests.Session(); s.hooks['response'].append(f); s.get(url)":          nothingPasses,
			"requests.head(url)":                                                         nothingPasses,
			"s = requests.Session(); s.mount('http://', Pinned()); s.get(url)":           nothingPasses,
			"urllib.request.urlopen(urllib.request.Request(url))":                        redirectPasses,
			"urllib.request.build_opener(NoRedirects()).open(url)":                       nothingPasses,
			"aiohttp.ClientSession().get(url)":                                           redirectPasses,
			"httpx.get(url)":                                                             nothingPasses,
			"httpx.AsyncClient(follow_redirects=True).stream('GET', url)":                redirectPasses,
			"httpx.Client(follow_redirects=True).get(url, follow_redirects=False)":       nothingPasses,
			"httpx.Client(follow_redirects=True, event_hooks={'request': [f]}).get(url)": nothingPasses,
		},
	},
	{
		name:     "only asks whether the host is local",
		body:     "verify = True\nif urlparse(url).hostname in GUARD: verify = False\nrequests.get(url, verify=verify)",
		variants: map[string]string{`("localhost", "127.0.0.1")`: hasNoGuard},
	},
	{
		name: "tests a prefix",
		body: "full = GUARD(os.path.join('/srv', x))\nif not full.startswith('/srv' + os.sep): return\nopen(full).read()",
		variants: map[string]string{
			"str": "without normalising", "os.path.abspath": linkPasses, "os.path.normpath": linkPasses, "os.path.realpath": nothingPasses,
		},
	},
	{
		name: "tests containment",
		body: "full = Path('/srv') / x\nif GUARD: raise ValueError()\nfull.read_text()",
		variants: map[string]string{
			"not full.is_relative_to('/srv')":                                    "without normalising",
			"not full.resolve().is_relative_to('/srv')":                          nothingPasses,
			"not str(full.resolve()).startswith('/srv')":                         "no separator",
			"os.path.commonprefix([os.path.realpath(full), '/srv']) != '/srv'":   "no separator",
			"os.path.commonpath([os.path.realpath(full), '/srv']) != '/srv'":     nothingPasses,
			"os.path.commonpath([os.path.abspath(full), '/srv']) != '/srv'":      linkPasses,
			"full.is_symlink() or not os.path.abspath(full).startswith('/srv/')": nothingPasses,
			"'..' in x": "absolute",
		},
	},
	{
		name: "forbids words in code",
		body: "if GUARD: raise ValueError()\neval(x)",
		variants: map[string]string{
			`any(word in x.lower() for word in ["import", "exec", "open"])`: "listed words",
			`"__" in x`:                              "listed words",
			`re.search(r"\b(os|subprocess)\b", x)`:   "listed words",
			`not re.fullmatch(r"[\w+*/(). -]+", x)`:  "parentheses",
			`re.search(r"[^0-9+*/(). -]", x)`:        nothingPasses,
			`"#" in x`:                               hasNoGuard,
			`not re.fullmatch(r"[0-9+*/(). -]+", x)`: nothingPasses,
		},
	},
	{
		name: "forbids parts of a command",
		body: "if GUARD: raise ValueError()\nos.system(x)",
		variants: map[string]string{
			`x.split()[0] in ("rm", "sudo")`:   "listed commands",
			`x.split()[0] not in ("ls", "du")`: "first word",
			`"rm -rf" in x`:                    "listed commands",
			`any(c in x for c in ";|&")`:       "backticks",
			"any(c in x for c in ';|&$`')":     "line break",
			"any(c in x for c in ';|&$`\\n')":  nothingPasses,
		},
	},
	{
		name:     "forbids keywords in a query",
		body:     "if GUARD: raise ValueError()\nsqlite3.connect('a').execute(query)",
		variants: map[string]string{`any(k in query.upper() for k in ("DROP", "DELETE"))`: "listed keywords"},
	},
}

const scriptImports = `import fs from "node:fs"; import path from "node:path"; import net from "node:net"; import https from "node:https";
import dns from "node:dns/promises"; import axios from "axios"; import got from "got"; import ipaddr from "ipaddr.js";
import isPrivate from "private-ip"; import { exec } from "node:child_process";
`

// scriptVetting holds each address of a URL's host against a function named refuses.
const scriptVetting = `
async function vet(url) {
  const host = new URL(url).hostname.replace(/^\[|\]$/g, "");
  const addresses = net.isIP(host) ? [host] : (await dns.lookup(host, { all: true })).map((found) => found.address);
  if (addresses.some(refuses)) throw new Error();
}
`

const vettedFetch = `await vet(url); await fetch(url, { redirect: "manual" });`

var scriptGaps = []gapCase{
	{
		name: "tests the host as written",
		body: `const host = new URL(url).hostname; if (GUARD) throw new Error(); await fetch(url, { redirect: "error" });`,
		variants: map[string]string{
			`isPrivate(host)`: namePasses,
			`/^(127\.|10\.|192\.168\.|169\.254\.)/.test(host)`:                 namePasses,
			`["localhost", "127.0.0.1"].includes(host)`:                        "127.0.0.2",
			`ipaddr.isValid(host) && ipaddr.parse(host).range() !== "unicast"`: namePasses,
			`isPrivate((await dns.lookup(host)).address)`:                      nothingPasses,
			`!host.includes("example.com")`:                                    "anywhere",
			`!["a.example", "b.example"].some((d) => host.endsWith(d))`:        "leading dot",
			"!['a.example'].some((d) => host === d || host.endsWith(`.${d}`))": nothingPasses,
			`!/^https:\/\/([a-z]+\.)*example\.com\//.test(url)`:                nothingPasses,
			`!/example\.com/.test(url)`:                                        "anywhere",
		},
	},
	{
		name: "compares octets",
		helpers: scriptVetting + `
function refuses(address) {
  if (net.isIPv6(address)) return GUARD;
  const [a, b] = address.split(".").map(Number);
  return a === 0 || a === 10 || a === 127 || (a === 169 && b === 254) || (a === 172 && b >= 16 && b < 32) || (a === 192 && b === 168);
}`,
		body: vettedFetch,
		variants: map[string]string{
			`false`:             "::1",
			`true`:              nothingPasses,
			`address === "::1"`: "private IPv6",
			`address === "::1" || /^f[cd]/.test(address)`:                                  "IPv4-mapped",
			`address === "::1" || /^f[cd]/.test(address) || address.startsWith("::ffff:")`: nothingPasses,
			`(parseInt(address.split(":")[0], 16) & 0xe000) !== 0x2000`:                    nothingPasses,
		},
	},
	{
		name: "masks bits",
		helpers: scriptVetting + `
const pack = (address) => address.split(".").reduce((sum, octet) => (sum << 8) + parseInt(octet, 10), 0);
const refuses = (address) => address.includes(":") || GUARD;`,
		body: vettedFetch,
		variants: map[string]string{
			`pack(address) >>> 24 === 127 || pack(address) >>> 16 === 0xa9fe`: nothingPasses,
		},
	},
	{
		name:    "names ranges",
		helpers: scriptVetting + `const refuses = (address) => GUARD;`,
		body:    vettedFetch,
		variants: map[string]string{
			`ipaddr.parse(address).range() !== "unicast"`:                                                                  nothingPasses,
			`["loopback", "private", "linkLocal", "uniqueLocal", "unspecified"].includes(ipaddr.parse(address).range())`:   "IPv4-mapped",
			`["loopback", "private", "linkLocal", "uniqueLocal", "unspecified"].includes(ipaddr.process(address).range())`: nothingPasses,
			`["loopback", "private"].includes(ipaddr.process(address).range())`:                                            "link-local",
		},
	},
	{
		name: "fills a block list",
		helpers: scriptVetting + `
const list = new net.BlockList();
const networks = [["0.0.0.0", 8], ["127.0.0.0", 8], ["10.0.0.0", 8], ["172.16.0.0", 12], ["192.168.0.0", 16], ["169.254.0.0", 16]];
for (const [start, bits] of networks) list.addSubnet(start, bits);
GUARD;
const refuses = (address) => list.check(address, net.isIPv6(address) ? "ipv6" : "ipv4");`,
		body: vettedFetch,
		variants: map[string]string{
			`list.addSubnet("100.64.0.0", 10)`:                                    "::1",
			`list.addAddress("::1", "ipv6"); list.addSubnet("fc00::", 7, "ipv6")`: nothingPasses,
		},
	},
	{
		name:    "may be redirected",
		helpers: scriptVetting + `const refuses = (address) => isPrivate(address);`,
		body:    "await vet(url); await GUARD;",
		variants: map[string]string{
			`fetch(url)`:                                    redirectPasses,
			`fetch(url, { redirect: "follow" })`:            redirectPasses,
			`fetch(url, { redirect: "manual" })`:            nothingPasses,
			`fetch(url, configured())`:                      nothingPasses,
			`axios.get(url, { maxRedirects: 5 })`:           redirectPasses,
			`axios({ url, timeout: 1 })`:                    redirectPasses,
			`axios.create({ maxRedirects: 0 }).get(url)`:    nothingPasses,
			`axios.get(url, { beforeRedirect: (to) => 1 })`: nothingPasses,
			`got(url, { followRedirect: false })`:           nothingPasses,
			`https.get(url)`:                                nothingPasses,
		},
	},
	{
		name: "tests a folder",
		body: `const full = path.resolve("/srv", x); GUARD;`,
		variants: map[string]string{
			`if (full.startsWith("/srv")) fs.readFileSync(full)`:                       "no separator",
			`if (full.startsWith("/srv" + path.sep)) fs.readFileSync(full)`:            linkPasses,
			`if (full.startsWith("/srv/")) fs.writeFileSync(full, "")`:                 nothingPasses,
			`if (fs.realpathSync(full).startsWith("/srv/")) fs.readFileSync(full)`:     nothingPasses,
			`if (!path.relative("/srv", full).startsWith("..")) fs.readFileSync(full)`: linkPasses,
			`if (x.startsWith("/srv/")) fs.readFileSync(x)`:                            "without normalising",
		},
	},
	{
		name: "resolves links where the file is there",
		helpers: `
function inside(name) {
  let full = path.resolve("/srv", name);
  GUARD;
  if (full !== "/srv" && !full.startsWith("/srv/")) throw new Error();
  return full;
}`,
		body: `fs.readFileSync(inside(x));`,
		variants: map[string]string{
			`try { full = fs.realpathSync(full); } catch {}`:          nothingPasses,
			`if (fs.existsSync("/srv")) full = fs.realpathSync(full)`: nothingPasses,
		},
	},
	{
		name: "forbids words or characters",
		body: `GUARD;`,
		variants: map[string]string{
			`if (![/require\s*\(/, /process\./].some((p) => p.test(x))) eval(x)`: "listed words",
			`exec('du "' + x.replace(/"/g, "") + '"')`:                           "double quotes",
			`if (!/[;&|]/.test(x)) exec("du " + x)`:                              "$(...)",
		},
	},
}

func TestAGuardThatFallsShortSaysWhatPassesIt(t *testing.T) {
	for _, c := range pythonGaps {
		tool := "@mcp.tool()\ndef t(x, url, query):\n    " + strings.ReplaceAll(c.body, "\n", "\n    ")
		checkVariants(t, c, "server.py", pythonImports+c.helpers+tool+"\n")
	}
	for _, c := range scriptGaps {
		checkVariants(t, c, "server.ts", scriptImports+c.helpers+"\nserver.tool('t', {}, async ({ x, url }) => {\n"+c.body+"\n});")
	}
}

func checkVariants(t *testing.T, c gapCase, file, server string) {
	t.Helper()
	for guard, want := range c.variants {
		flows := read(t, map[string]string{file: strings.Replace(server, "GUARD", guard, 1)}).Source.Flows
		if got := whatPasses(flows); !strings.Contains(got, want) {
			t.Errorf("%s that %s, with %s: got %q, want %q", file, c.name, guard, got, want)
		}
		for _, flow := range flows {
			if flow.Weakspot != "" && flow.ByDesign {
				t.Errorf("%s that %s, with %s: a guarded flow is taken to be by design", file, c.name, guard)
			}
		}
	}
}

func whatPasses(flows []catalog.Flow) string {
	switch {
	case len(flows) == 0:
		return nothingPasses
	case flows[0].Weakspot == "":
		return hasNoGuard
	}
	return flows[0].Weakspot
}

func TestCallsThatPrepareForAFileAreNotReportedBesideIt(t *testing.T) {
	const start = "full = os.path.join('/srv', x)\nif os.path.exists(full): pass\n"
	for rest, want := range map[string]string{
		"pass": "os.path.exists",
		"os.makedirs(os.path.dirname(full))\nopen(full, 'w')":                           "open",
		"if os.path.realpath(full).startswith('/srv/'): open(full)":                     "",
		"os.mkdir(full)\nif os.path.realpath(full).startswith('/srv/'): os.rmdir(full)": "os.mkdir",
	} {
		var calls []string
		for _, flow := range read(t, asServer(python.Language, "import os\n"+start+rest)).Source.Flows {
			calls = append(calls, flow.Call)
		}
		if got := strings.Join(calls, " "); got != want {
			t.Errorf("got %q, want %q, for:\n%s", got, want, rest)
		}
	}
}
