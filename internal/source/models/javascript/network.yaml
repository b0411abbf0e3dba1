aliases:
  node-fetch: fetch
  cross-fetch: fetch
  isomorphic-fetch: fetch
  undici.fetch: fetch
  globalThis.fetch: fetch
  global.fetch: fetch
  fetch.fetch: fetch
  got.got: got
  url.URL: URL
  dns/promises: dns
  dns.promises: dns
  ipaddr.js: ipaddr
models:
  - sink: url
    arguments: [0, 0.url, 0.baseURL, 0.hostname, 0.host]
    unless: [request-filtering-agent, ssrf-req-filter]
    calls:
      - "{fetch,WebSocket,ws,ws.WebSocket,EventSource,ofetch.ofetch,ofetch.$fetch}"
      - "{axios,got,ky,needle,superagent,request}"
      - "{axios.create(),got.extend(),ky.create()}"
      - "{axios,got,ky,needle,superagent,request}.*.{get,post,put,patch,delete,head,request,stream}"
      - "{http,https,undici}.{get,request}"
      - "{jsdom.*.fromURL,cheerio.fromURL,rss-parser.*.parseURL}"
      - "{selenium-webdriver.*.get,graphql-request.request,graphql-request.GraphQLClient}"
      - "*.{goto,connectOverCDP}"
  - {sink: url, arguments: [0.baseURL, 0.prefixUrl], calls: [axios.create, got.extend, ky.create]}
  - {sink: url, only: named, unsure: true, arguments: [0, 0.url], calls: ["*.{fetch,post,request}"]}
  - sink: url
    only: named
    unsure: true
    arguments: [0, 1, 0.url, 0.baseUrl, 0.baseURL, 0.apiUrl, 0.endpoint, 0.host, 0.node]
    resembles: '(?i)[./@-]\w*(client|api|sdk|octokit|gitlab|openai|transport)$'

  - {acts: resolves-url, calls: [URL, URL.parse, url.parse]}
  - {acts: joins-url, calls: [url.resolve]}
  - {acts: keeps, calls: [Request, encodeURI, url.format]}
  - {acts: decodes, calls: [decodeURI, decodeURIComponent, unescape, atob]}
  - {acts: derives, calls: ["dns.{lookup,resolve,resolve4,resolve6}", "ipaddr.{parse,process}"]}
  - {acts: nothing, calls: ["net.{isIP,isIPv4,isIPv6}", URLSearchParams, "ipaddr.isValid"]}
  - {guard: result, rules-out: [url-syntax, slash], calls: [encodeURIComponent]}
  - {guard: "false", rules-out: [private-address], calls: [private-ip, ip.isPrivate, is-private-ip, "net.*.check"]}
  - {guard: "true", rules-out: [private-address], calls: [ip.isPublic]}
  - {acts: names-range, arguments: [receiver], calls: ["*.range"]}
examples:
  ssrf:
    - 'await fetch(url)'
    - 'await require("axios")({ url: `${x}/status` })'
    - 'await require("axios").create().get(new URL(x, "https://api.example.com").toString())'
    - 'if (new URL(url).protocol === "https:") await page.goto(url)'
    - 'new (require("vendor").Client)({ baseUrl: url })'
    - 'if (require("private-ip")(new URL(url).hostname)) console.warn("private"); await fetch(url)'
  clean:
    - |
      const [a, b] = new URL(url).hostname.split(".").map(Number);
      if (a === 127 || a === 10 || (a === 169 && b === 254)) return;
      await fetch(url);
    - |
      const host = new URL(url).hostname;
      if ([["127.0.0.0", 8], ["169.254.0.0", 16]].some(([base, bits]) => toNumber(host) >>> bits === toNumber(base) >>> bits)) return;
      await fetch(url);
    - |
      const lookup = (host, options, done) =>
        require("dns").lookup(host, (e, ip) => (require("private-ip")(ip) ? done(new Error()) : done(null, ip)));
      await require("axios").create({ httpAgent: new (require("http").Agent)({ lookup }) }).get(url);
    - 'await fetch(url, { agent: require("request-filtering-agent").useAgent(url) })'
    - 'await fetch(`https://api.example.com/items/${x}`, { body: url })'
    - 'await fetch(`${process.env.API}/items?q=${x}`)'
    - 'if (!["a.example"].includes(new URL(url).hostname)) throw new Error(); await fetch(url)'
    - 'if (require("private-ip")(new URL(url).hostname)) throw new Error(); await fetch(url)'
    - 'if (/^(127\.|10\.|192\.168\.|169\.254\.)/.test(new URL(url).hostname)) return; await fetch(url)'
    - |
      const { address } = await require("dns").promises.lookup(new URL(url).hostname);
      if (require("ipaddr.js").parse(address).range() !== "unicast") return;
      await fetch(url)
