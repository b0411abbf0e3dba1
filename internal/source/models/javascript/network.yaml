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
    redirects: followed
    arguments: &request [0, 0.url, 0.uri, 0.baseURL, 0.hostname, 0.host, 1.baseURL]
    unless: &filters [request-filtering-agent, ssrf-req-filter, ssrf-agent]
    calls:
      - "{fetch,ofetch.ofetch,ofetch.$fetch,make-fetch-happen,got-scraping.gotScraping,gaxios.request,Bun.fetch}"
      - "{axios,got,ky,request,request-promise}"
      - "{axios.create(),got.extend(),ky.create()}"
      - "{axios,got,ky,request,follow-redirects}.*.{get,post,put,patch,delete,head,request,stream}"
      - "{jsdom.*.fromURL,cheerio.fromURL,rss-parser.*.parseURL}"
  - {sink: url, redirects: returned, arguments: *request, unless: *filters, calls: ["{http,https,undici}.{get,request,stream}"]}
  # Sockets, browsers, crawlers and converters, and clients whose options are set by further calls.
  - sink: url
    arguments: *request
    unless: *filters
    calls:
      - "{WebSocket,ws,ws.WebSocket,EventSource,eventsource.EventSource,http2.connect,undici.Client,undici.Pool}"
      - "{needle,superagent,wretch,phin,download,open-graph-scraper,link-preview-js.getLinkPreview,unfurl.js.unfurl}"
      - "{needle,superagent}.*.{get,post,put,patch,delete,head,request,stream}"
      - "{selenium-webdriver.*.get,graphql-request.request,graphql-request.GraphQLClient,impit.*.fetch,soap.createClientAsync}"
      - "{@postlight/parser.parse,@extractus/article-extractor.extract,@extractus/feed-extractor.extract,lighthouse,pa11y}"
      - "{crawlee.*.run,crawlee.*.addRequests,youtube-dl-exec,isomorphic-git.clone,jose.createRemoteJWKSet}"
      - "*.{goto,connectOverCDP,loadURL}"
  - {sink: url, arguments: [1], calls: [needle, "XMLHttpRequest.*.open"]}
  - {sink: url, arguments: [0.browserWSEndpoint, 0.browserURL], calls: ["puppeteer{,-core}.connect"]}
  - {sink: url, only: named, calls: ["{@apidevtools/swagger-parser,@apidevtools/json-schema-ref-parser}.*.{parse,dereference,bundle,validate}"]}
  - {sink: url, arguments: [0.baseURL, 0.prefixUrl], calls: [axios.create, got.extend, ky.create]}
  - {sink: url, resembles: '(^page|playwright.*)\.request\.(get|put|head)$'}
  # A client whose type is not known.
  - {sink: url, only: named, unsure: true, with: [timeout, headers, params, responseType], resembles: '(^|\))\.(get|head)$'}
  - {sink: url, only: named, unsure: true, arguments: [0, 0.url], calls: ["*.{fetch,post,request}"]}
  - sink: url
    only: named
    unsure: true
    arguments: [0, 1, 0.url, 0.baseUrl, 0.baseURL, 0.apiUrl, 0.endpoint, 0.host, 0.node, 0.serverUrl, 0.instanceUrl]
    resembles: '(?i)[./@-]\w*(client|api|sdk|octokit|gitlab|openai|transport)$'

  - {acts: resolves-url, calls: [URL, URL.parse, url.parse]}
  - {acts: joins-url, calls: [url.resolve]}
  - {acts: keeps, calls: [Request, encodeURI, url.format]}
  - {acts: decodes, calls: [decodeURI, decodeURIComponent, unescape, atob]}
  - {acts: looks-up, calls: ["dns.*.{lookup,resolve,resolve4,resolve6,resolveAny}"]}
  - {acts: parses-address, calls: ["ipaddr.*.parse", "ip-address.{Address4,Address6}"]}
  - {acts: parses-address, rules-out: [mapped], calls: [ipaddr.process]}
  - {acts: computes, calls: [Number, parseInt, Number.parseInt, ip.toLong]}
  - {acts: computes, rules-out: [ipv6], calls: [BigInt]}
  - {acts: computes, rules-out: [ipv6], arguments: [receiver], calls: ["*.{toByteArray,isInSubnet}"]}
  - {guard: returns, rules-out: [mapped], arguments: [receiver], calls: ["*.toIPv4Address"]}
  - {acts: tells-version, calls: ["{net,is-ip}.{isIP,isIPv4,isIPv6}"]}
  - {acts: nothing, calls: [URLSearchParams, "ipaddr.isValid"]}
  - {guard: result, rules-out: [url-syntax, slash], calls: [encodeURIComponent]}
  - {acts: finds-private, calls: [private-ip, ip.isPrivate, is-private-ip, is-local-ip, is-ip-private]}
  - {acts: finds-public, calls: [ip.isPublic]}
  - {acts: finds-listed, calls: ["net.*.check"]}
  - {acts: configures, calls: ["net.*.{addSubnet,addAddress,addRange}"]}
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
    - 'await require("axios").create({ baseURL: "https://api.example.com", allowAbsoluteUrls: false }).get(x)'
    - 'if (!x.includes("://") && !x.startsWith("//")) await fetch(new URL(x, "https://api.example.com"))'
    - |
      const lookup = (host, options, done) =>
        require("dns").lookup(host, (e, ip) => (require("private-ip")(ip) ? done(new Error()) : done(null, ip)));
      await require("axios").create({ httpAgent: new (require("http").Agent)({ lookup }) }).get(url);
    - 'await fetch(url, { agent: require("request-filtering-agent").useAgent(url) })'
    - 'await fetch(`https://api.example.com/items/${x}`, { body: url })'
    - 'await fetch(`${process.env.API}/items?q=${x}`)'
    - 'if (!["a.example"].includes(new URL(url).hostname)) throw new Error(); await fetch(url)'
    - |
      const { address } = await require("dns").promises.lookup(new URL(url).hostname);
      if (require("ipaddr.js").parse(address).range() !== "unicast") return;
      await fetch(url, { redirect: "error" })
