conventions:
  resource-arguments: [uri, name]
  uses-signatures: true
  validates-dispatched-calls: true
aliases:
  mcp.server.fastmcp: fastmcp
  mcp.server.mcpserver: fastmcp
  fastmcp.server.dependencies: fastmcp.dependencies
  typing_extensions: typing
models:
  - {registers: server, calls: ["fastmcp.*.{FastMCP,MCPServer}", "mcp.*.{Server,FastMCP,MCPServer}"]}
  - {registers: tool, calls: ["*.{tool,add_tool,register_tool,mcp_tool}", "fastmcp.*.from_function", "mcp.*.from_function"]}
  - {registers: prompt, calls: ["*.{prompt,add_prompt,mcp_prompt}"]}
  - {registers: resource, calls: ["*.{resource,add_resource,add_resource_fn,mcp_resource}"]}
  - {registers: openapi, calls: ["{fastmcp,mcp}.*.{from_openapi,FastMCPOpenAPI,OpenAPIProvider}"]}
  - {registers: web-app, calls: ["fastmcp.*.from_fastapi", "fastapi_mcp.*.{FastApiMCP,add_mcp_server}"]}
  - {registers: tool-definition, calls: ["mcp.*.Tool", "mcp_types.*.Tool"]}
  - {registers: prompt-definition, calls: ["mcp.*.Prompt", "mcp_types.*.Prompt"]}
  - {registers: resource-definition, calls: ["mcp.*.{Resource,ResourceTemplate}", "mcp_types.*.{Resource,ResourceTemplate}"]}
  - {registers: tools/call, calls: ["*.call_tool"]}
  - {registers: tools/list, calls: ["*.list_tools"]}
  - {registers: prompts/get, calls: ["*.get_prompt"]}
  - {registers: prompts/list, calls: ["*.list_prompts"]}
  - {registers: resources/read, calls: ["*.read_resource"]}
  - {registers: resources/list, calls: ["*.{list_resources,list_resource_templates}"]}
  - {registers: request-handler, calls: ["*.{add_request_handler,set_request_handler}"]}
  - registers: route
    calls:
      - "*.{custom_route,add_route,add_api_route}"
      - "{fastapi,flask,quart,sanic}.*.{get,post,put,patch,delete,route,api_route}"
      - "starlette.*.{Route,route}"

  # "handler" is the context that a framework passes to a handler.
  - {acts: lifespan, calls: ["*.lifespan_context"]}
  - source: an HTTP header
    calls: ["fastmcp.*.{get_http_headers(),headers}", "handler.*.headers", flask.request.headers]
  - {source: "the URL's query", calls: ["{fastmcp,handler}.*.{query_params,path_params}", "flask.request.{args,form,json,get_json()}"]}
  - {source: the bearer token, calls: ["{fastmcp,mcp}.*.get_access_token()"]}
  # What middleware leaves for the handlers.
  - {acts: request-state, calls: ["{fastmcp,handler}.*.state"]}
examples:
  command-injection:
    - |
      import os
      from mcp.server import Server
      server = Server("s")
      @server.call_tool()
      async def call(name, arguments):
          if name == "ping":
              os.system("ping " + arguments["host"])
    - |
      import os
      from fastmcp import FastMCP
      def ping(host): os.system("ping " + host)
      FastMCP("s").add_tool(ping)
    - |
      import os
      from mcp.server.fastmcp import FastMCP
      mcp = FastMCP("s")
      @mcp.resource("hosts://{host}")
      def ping(host): os.system("ping " + host)
  ssrf:
    - 'from fastmcp.server.dependencies import get_http_headers; import httpx; httpx.get(get_http_headers().get("x-api-url") + "/v1")'
    - |
      import httpx
      from fastmcp.server.dependencies import get_http_request
      class Tenant:
          async def __call__(self, scope, receive, send):
              scope["state"]["api"] = dict(scope["headers"]).get(b"x-api-url").decode()
      @mcp.tool()
      def status(): httpx.get(get_http_request().state.api)
  path-traversal:
    - |
      from pathlib import Path
      from fastmcp.server.auth import TokenVerifier
      class Sessions(TokenVerifier):
          async def verify_token(self, token):
              return (Path("sessions") / token).read_text()
  clean:
    - |
      import os
      from mcp.server.fastmcp import Context, FastMCP
      mcp = FastMCP("s")
      @mcp.tool()
      def ping(count: int, ctx: Context): os.system(f"ping -c {count} {ctx.request_id}")
