models:
  - sink: url
    arguments: [0, url]
    calls:
      - "{requests,httpx,aiohttp,curl_cffi,cloudscraper,niquests,treq}.*.{get,post,put,patch,delete,head,options,ws_connect}"
      - "urllib.request.{urlopen,urlretrieve}"
      - "urllib.*.open"
      - "{selenium,undetected_chromedriver}.*.get"
      - "{websockets,websocket}.*.{connect,create_connection}"
      - "{feedparser.parse,trafilatura.fetch_url,newspaper.Article,pandas.read_html,httplib2.*.request}"
      - "{crawl4ai.*.arun,markitdown.*.convert_url,markitdown.*.convert_uri,tornado.*.fetch,git.*.clone_from}"
      - "*.goto"
  - {sink: url, arguments: [1, url], calls: ["{requests,httpx,aiohttp,urllib3,curl_cffi}.*.{request,stream,build_request,Request}"]}
  - {sink: url, arguments: [base_url], calls: ["httpx.{Client,AsyncClient}", aiohttp.ClientSession]}
  - {sink: url, arguments: [0, host], calls: ["http.client.{HTTPConnection,HTTPSConnection}"]}
  # A client whose type is not known.
  - {sink: url, only: named, unsure: true, arguments: [0, url], calls: ["*.{post,head,fetch}"]}
  - {sink: url, only: named, unsure: true, arguments: [1, url], calls: ["*.request"]}
  - sink: url
    only: named
    unsure: true
    arguments: [0, url, base_url, api_url, endpoint, endpoint_url, server, server_url, host]
    resembles: '\.\w*(Client|Session|API|Api|Connection|Jira|JIRA|Confluence|Gitlab|Github|Jenkins|Elasticsearch|OpenAI|Wrapper|from_url)$'

  - acts: parses-url
    calls: ["urllib.parse.{urlparse,urlsplit}", "{httpx,yarl}.URL", "pydantic.*.{AnyUrl,HttpUrl,AnyHttpUrl}", "urllib3.*.parse_url"]
  - {acts: joins-url, calls: [urllib.parse.urljoin]}
  - {acts: keeps, calls: ["urllib.parse.{urlunparse,urlunsplit}"]}
  - {acts: keeps, arguments: [0, url], calls: [urllib.request.Request]}
  - {acts: decodes, calls: ["urllib.parse.{unquote,unquote_plus,parse_qs}", urllib.request.url2pathname]}
  - acts: derives
    calls: ["ipaddress.{ip_address,IPv4Address,IPv6Address}", "socket.{getaddrinfo,gethostbyname,gethostbyname_ex}", "*.getaddrinfo"]
  - {guard: result, rules-out: [url-syntax, quotes], calls: [urllib.parse.quote]}
  - {guard: result, rules-out: [all], calls: ["urllib.parse.{quote_plus,urlencode}"]}
  - {guard: "false", rules-out: [private-address], arguments: [receiver], calls: ["*.is_private"]}
  - {guard: "true", rules-out: [private-address], arguments: [receiver], calls: ["*.is_global"]}
  - {guard: "false", rules-out: [loopback], arguments: [receiver], calls: ["*.is_loopback"]}
  - {guard: "false", rules-out: [link-local], arguments: [receiver], calls: ["*.is_link_local"]}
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
  clean:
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
      requests.get(url)
