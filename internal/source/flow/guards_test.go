package flow_test

import (
	"strings"
	"testing"
)

const (
	pythonAddressTest = `import socket, ipaddress, httpx, aiohttp, urllib.request
from urllib.parse import urlparse
def check(url):
    for found in socket.getaddrinfo(urlparse(url).hostname, 80):
        if not ipaddress.ip_address(found[4][0]).is_global: raise ValueError()
`
	scriptAddressTest = `import dns from "dns/promises"; import ipaddr from "ipaddr.js"; import https from "https";
async function check(url) {
  if (ipaddr.process((await dns.lookup(new URL(url).hostname)).address).range() !== "unicast") throw new Error();
}
`
)

func TestRedirectsThatAreStoppedOrTestedAreClean(t *testing.T) {
	python := func(body string) string { return pythonAddressTest + py("url: str", "check(url)\n"+body) }
	script := func(body string) string { return scriptAddressTest + ts("url", "await check(url);\n"+body) }
	checkTwins(t, "clean", []twins{
		{"session's limit", python("s = requests.Session()\ns.max_redirects = §\ns.get(url)"), "0", "5"},
		{"another session's", python("s = requests.Session()\nt = requests.Session()\n§.max_redirects = 0\ns.get(url)"), "s", "t"},
		{"library's default", script("axios.defaults.maxRedirects = §; axios.get(url)"), "0", "5"},
		{"installed opener", python("§\nurllib.request.urlopen(url)"), "urllib.request.install_opener(opener)", "pass"},
		{"plain agent", script("axios.get(url, { httpsAgent: new https.Agent({ § }) })"), "lookup: vendor.lookup", "keepAlive: true"},
		{"plain connector", python("aiohttp.ClientSession(connector=aiohttp.TCPConnector(§)).get(url)"), "resolver=own", "limit=5"},
		{"built request", python("httpx.Client(follow_redirects=§).build_request('GET', url)"), "False", "True"},
		{"second request", python("to = httpx.get(url).headers['Location']\n§\nhttpx.get(to)"), "check(to)", "pass"},
		{"loop", python("while True:\n    url = httpx.get(url).headers.get('location')\n    §"), "check(url)", "pass"},
		{
			"loop with a relative target",
			script(`for (;;) { const r = await fetch(url, { redirect: "manual" });
url = new URL(r.headers.get("location"), url).href; § }`),
			"await check(url)", "",
		},
	})
}

func TestARefusalThatIsSwallowedGuardsNothing(t *testing.T) {
	const private = "ipaddress.ip_address(socket.gethostbyname(urlparse(url).hostname)).is_private"
	for _, c := range []twins{
		{"anything", pythonAddressTest + py("url: str", "try: check(url)\nexcept §: pass\nhttpx.get(url)"), "OSError", "Exception"},
		{
			"its own class",
			pythonAddressTest + py("url: str", "try:\n  if "+private+": raise §()\nexcept ValueError: pass\nhttpx.get(url)"),
			"PermissionError", "ValueError",
		},
		{
			"catch", scriptAddressTest + ts("url", `try { await check(url) } catch (e) { § } fetch(url, { redirect: "error" })`),
			"if (!e.code) throw e", "console.error(e)",
		},
	} {
		whole, swallowed := flowsIn(t, strings.ReplaceAll(c.server, "§", c.mild)), flowsIn(t, strings.ReplaceAll(c.server, "§", c.real))
		if len(whole) != 0 || len(swallowed) != 1 {
			t.Errorf("%s: %d and %d flows, want 0 and 1", c.name, len(whole), len(swallowed))
		}
	}
}

func TestWholeGuardsAreClean(t *testing.T) {
	python := func(body string) string { return "import ast, httpx, shlex, subprocess\n" + py("x: str", body) }
	kill := func(guard string) string {
		return `import assert from "assert";` + ts("x", guard+`; exec("kill " + x)`)
	}
	checkTwins(t, "clean", []twins{
		{"int", python("int(§)\nos.system('kill ' + x)"), "x", `re.sub(r'\D', '', x)`},
		{"int that may fail", python("try: int(x)\nexcept ValueError: §\nos.system('kill ' + x)"), "return", "pass"},
		{"Number", kill("if (isNaN(§(x))) return"), "Number", "parseInt"},
		{"plus", kill("const n = +x; if (§Number.isFinite(n)) return"), "!", ""},
		{"assert", kill("assert(/^\\d+§/.test(x))"), "$", ""},
		{"search", kill("if (x.search(/\\W/) § -1) return"), "!==", "==="},
		{"patterns", kill("for (const p of [/[;&|]/, §]) if (p.test(x)) return"), "/[$`\\n]/", "/[<>]/"},
		{"complaints", kill(`const errors = []; if (/\W/.test(x)) errors.push("id"); if (errors.length > 0) §`), "return", "log()"},
		{
			"complaints of two tests",
			python("errors = []\nif §: errors.append('id')\nif x[9:]: errors.append('n')\nif errors: return\nos.system('kill ' + x)"),
			"not x.isalnum()", "x.isupper()",
		},
		{"first character", python("if '..' in x or x[0] == '§': return\nopen(os.path.join('/srv', x), 'w')"), "/", "~"},
		{
			"pattern for climbing",
			ts("x", `const p = path.resolve("/srv", x); if (/^§/.test(path.relative("/srv", p))) return; fs.writeFileSync(p, "")`),
			`\.\.(\/|$)`, "tmp",
		},
		{"origin", python("u = httpx.URL(x)\nif f'{u.scheme}://{u.§}' in ['https://a.test']: httpx.get(x)"), "host", "path"},
		{"quoted once", python("os.system(f'echo §')"), "{shlex.quote(x)}", `"{shlex.quote(x)}"`},
		{"remote command", python("subprocess.run(['ssh', 'host', 'cat ' + §])"), "shlex.quote(x)", "x"},
		{
			"kinds of node", python("if any(type(n) § for n in ast.walk(ast.parse(x))): return\neval(x)"),
			"not in {ast.Expression, ast.BinOp, ast.Constant, ast.Add}", "in {ast.Import}",
		},
		{
			"context without a schema",
			`server.tool("t", §async ({ sessionId }) => exec("ls " + sessionId));`, "", "{ sessionId: z.string() }, ",
		},
	})
}

func TestHomeConfinesNothing(t *testing.T) {
	checkTwins(t, "medium", []twins{
		{"index", py("path: str", "open(os.path.join(os.environ['§'], path))"), "HOME", "NOTES"},
		{"getenv", py("path: str", "open(os.path.join(os.getenv('HOME', '')§, path))"), "", ", 'notes'"},
		{"property", ts("file", "fs.readFileSync(path.join(process.env.§, file))"), "HOME || process.env.USERPROFILE", "NOTES"},
	})
}

func TestAFindingSaysWhatPasses(t *testing.T) {
	for _, c := range []struct{ server, want string }{
		{py("command: str", "if command.startswith('git '): os.system(command)"), "a second command"},
		{ts("sql", `if (sql.startsWith("select")) new pg.Pool().query(sql)`), "a second statement"},
		{py("code: str", "exec(code, {'__builtins__': {}})"), "hides the built-in functions"},
		{ts("code", `eval(code.replace(/require|process/g, ""))`), "only listed words"},
		{
			"import ast\n" +
				py("x: str", "for n in ast.walk(ast.parse(x)):\n  if isinstance(n, ast.Name) and n.id == 'open': return\neval(x)"),
			"only listed words",
		},
		{"import shlex\n" + py("x: str", `os.system('echo "%s"' % shlex.quote(x))`), "within other quotes"},
	} {
		if flows := flowsIn(t, c.server); len(flows) != 1 || !strings.Contains(flows[0].Weakspot, c.want) {
			t.Errorf("%s\ngives %+v, want %q", c.server, flows, c.want)
		}
	}
}
