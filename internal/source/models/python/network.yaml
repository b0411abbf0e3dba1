models:
  - sink: url
    redirects: followed
    arguments: [0, url]
    calls:
      - "{requests,aiohttp,curl_cffi,cloudscraper,niquests,treq,requests_html,requests_cache}.*.{get,post,put,patch,delete,options}"
      - "urllib.request.{urlopen,urlretrieve}"
      - "urllib.*.open"
      - "{feedparser.parse,trafilatura.fetch_url,trafilatura.fetch_response,pandas.read_html,httplib2.*.request}"
  - sink: url
    redirects: returned
    arguments: [0, url]
    calls:
      - "httpx.*.{get,post,put,patch,delete,options}"
      - "{requests,httpx,aiohttp,curl_cffi,cloudscraper,niquests,treq}.*.head"
  - {sink: url, redirects: followed, arguments: [1, url], calls: ["{requests,aiohttp,urllib3,curl_cffi,niquests}.*.{request,stream,urlopen}"]}
  - {sink: url, redirects: returned, arguments: [1, url], calls: ["httpx.*.{request,stream,build_request}"]}
  - {sink: url, arguments: [1, url], calls: ["{requests,httpx,curl_cffi}.*.Request", "httpx_sse.{connect_sse,aconnect_sse}"]}
  # Sockets, browsers, crawlers and converters.
  - sink: url
    arguments: [0, url, urls, uri, web_path, web_paths]
    calls:
      - "{aiohttp,curl_cffi}.*.ws_connect"
      - "{websockets,websocket}.*.{connect,create_connection,WebSocketApp}"
      - "{selenium,undetected_chromedriver,seleniumbase,nodriver,zendriver,DrissionPage,primp,tls_client,scrapling,aiohttp_retry}.*.get"
      - "{mechanize,mechanicalsoup}.*.open"
      - "{newspaper.Article,newspaper.article,newspaper.build,scrapy.Request,wget.download,pdfkit.from_url,imgkit.from_url}"
      - "{crawl4ai.*.arun,crawl4ai.*.arun_many,markitdown.*.convert_url,markitdown.*.convert_uri,tornado.*.fetch,git.*.clone_from}"
      - "{yt_dlp,youtube_dl}.*.{extract_info,download}"
      - "{langchain,langchain_community}.*.{WebBaseLoader,RecursiveUrlLoader,UnstructuredURLLoader,AsyncHtmlLoader,SitemapLoader}"
      - "{mcp,fastmcp}.*.{sse_client,streamablehttp_client,streamable_http_client,SSETransport,StreamableHttpTransport}"
      - "{pygit2.clone_repository,dulwich.*.clone,xmlrpc.*.ServerProxy,SPARQLWrapper.SPARQLWrapper,jwt.PyJWKClient,prance.ResolvingParser}"
      - "*.{goto,connect_over_cdp}"
  - {sink: url, arguments: [url], calls: [weasyprint.HTML, "unstructured.*.{partition,partition_html}", "goose3.*.extract", "gql.*.AIOHTTPTransport"]}
  - {sink: url, arguments: [base_url], calls: ["httpx.{Client,AsyncClient}", aiohttp.ClientSession]}
  - {sink: url, arguments: [endpoint_url], calls: ["{boto3,aioboto3,botocore,aiobotocore}.*.{client,resource,create_client}"]}
  - {sink: url, arguments: [0, host], calls: ["http.client.{HTTPConnection,HTTPSConnection}", "urllib3.{HTTPConnectionPool,HTTPSConnectionPool}"]}
  - {sink: url, arguments: [0, url], resembles: '^(playwright|patchright)\..*\.request\.(get|put)$'}
  # A client whose type is not known.
  - {sink: url, only: named, unsure: true, arguments: [0, url], calls: ["*.{post,head,fetch}"]}
  - {sink: url, only: named, unsure: true, arguments: [1, url], calls: ["*.request"]}
  - sink: url
    only: named
    unsure: true
    arguments: [0, url]
    with: [timeout, headers, params, follow_redirects, allow_redirects, stream, verify]
    resembles: '(^|\))\.(get|put|patch)$'
  - sink: url
    only: named
    unsure: true
    arguments: [0, url, base_url, api_url, endpoint, endpoint_url, server, server_url, host, hosts, api_base, instance_url]
    resembles: '\.\w*(Client|Session|API|Api|Connection|Jira|JIRA|Confluence|Gitlab|Github|Jenkins|Elasticsearch|OpenAI|Wrapper|Anthropic|Redmine|Minio|OpenSearch|Connect|from_url)$'

  - acts: parses-url
    calls: ["urllib.parse.{urlparse,urlsplit}", "{httpx,yarl}.URL", "pydantic.*.{AnyUrl,HttpUrl,AnyHttpUrl}", "urllib3.*.parse_url"]
  - {acts: matches-glob, calls: ["fnmatch.{fnmatch,fnmatchcase}"]}
  - {acts: joins-url, calls: [urllib.parse.urljoin]}
  - {acts: keeps, calls: ["urllib.parse.{urlunparse,urlunsplit}"]}
  - {acts: keeps, arguments: [0, url], calls: [urllib.request.Request]}
  - {acts: decodes, calls: ["urllib.parse.{unquote,unquote_plus,parse_qs}", urllib.request.url2pathname]}
  - {acts: parses-address, calls: ["ipaddress.{ip_address,IPv6Address}", netaddr.IPAddress]}
  - {acts: parses-address, rules-out: [ipv6], calls: [ipaddress.IPv4Address]}
  - {acts: looks-up, arguments: [0, host], calls: ["*.getaddrinfo", "{dns,aiodns}.*.{resolve,resolve_name,query}", "aiohttp.*.resolve"]}
  - {acts: looks-up, rules-out: [ipv6], calls: ["*.{gethostbyname,gethostbyname_ex}"]}
  - {acts: computes, calls: [int, socket.inet_aton]}
  - {acts: computes, rules-out: [ipv6], arguments: [1], calls: [socket.inet_pton]}
  - {acts: configures, arguments: [1], calls: ["{requests,niquests}.*.mount"]}
  - {acts: configures, calls: [urllib.request.install_opener]}
  - {acts: configures, calls: ["{requests,niquests}.*.append"]} # to its hooks
  - {guard: result, rules-out: [url-syntax, quotes], calls: [urllib.parse.quote]}
  - {acts: escapes-url, calls: [urllib.parse.quote]}
  - {acts: sets-host, arguments: [netloc, host], calls: ["*.{_replace,copy_with}"]}
  - {acts: sets-host, calls: ["*.with_host"]}
  - {guard: result, rules-out: [all], calls: ["urllib.parse.{quote_plus,urlencode}"]}
  - {guard: "false", rules-out: [private-address], arguments: [receiver], calls: ["*.is_private"]}
  - {guard: "true", rules-out: [private-address], arguments: [receiver], calls: ["*.is_global"]}
  - {guard: "false", rules-out: [loopback], arguments: [receiver], calls: ["*.is_loopback"]}
  - {guard: "false", rules-out: [link-local], arguments: [receiver], calls: ["*.is_link_local"]}
  - {guard: "false", rules-out: [unspecified], arguments: [receiver], calls: ["*.is_unspecified"]}
  - {guard: returns, rules-out: [mapped], arguments: [receiver], calls: ["*.ipv4_mapped"]}
examples:
  ssrf:
    - 'import requests; requests.get(url)'
    - 'import httpx; httpx.AsyncClient().request("GET", f"http://{x}/status")'
    - 'import urllib.request; urllib.request.urlopen(urllib.request.Request(x))'
    - 'from urllib.parse import urljoin; import requests; requests.get(urljoin("https://api.example.com/", x))'
    - 'from vendor import VendorClient; VendorClient(base_url=url)'
    - |
      import requests
      if url.startswith("https://") and "example.com" in url: requests.get(url)
    - |
      import requests
      from urllib.parse import urlparse
      if urlparse(url).hostname == "localhost": raise ValueError()
      requests.get(url)
    - 'import requests; requests.get(f"http://localhost:{x}/status")'
    - 'import requests; getattr(requests, x)(url)'
    - 'from urllib.parse import urlparse; import requests; requests.get(urlparse("https://a.example")._replace(netloc=x).geturl())'
    - 'connect().get(url, timeout=3)'
    - 'import yt_dlp; yt_dlp.YoutubeDL().extract_info(url)'
    - 'import boto3; boto3.client("s3", endpoint_url=x)'
    - |
      import requests, urllib.parse
      if not urllib.parse.urlparse(x).netloc: requests.get("https://" + x)
  clean:
    - 'cache().get(url)'
    - |
      import requests
      from urllib.parse import urljoin, urlparse
      if not urlparse(x).netloc: requests.get(urljoin("https://a.example/", x))
    - 'import requests; requests.get(f"https://api.example.com/items/{x}", params={"q": url})'
    - |
      import requests
      from urllib.parse import urlparse
      if urlparse(url).hostname not in {"a.example", "b.example"}: raise ValueError()
      requests.get(url)
    - |
      import ipaddress, requests, socket
      from urllib.parse import urlparse
      for found in socket.getaddrinfo(urlparse(url).hostname, None):
          if not ipaddress.ip_address(found[4][0]).is_global: raise ValueError()
      requests.get(url, allow_redirects=False)
