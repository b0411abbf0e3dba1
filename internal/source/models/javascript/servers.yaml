conventions:
  resource-arguments: [name, uri]
  handler-comes-last: true
  passes-request-objects: true
aliases:
  zod.z: zod
  zod/v3: zod
  zod/v4: zod
  zod/mini: zod
  zod.coerce: zod
  zod-to-json-schema: zod.zodToJsonSchema
  zod.zodToJsonSchema.zodToJsonSchema: zod.zodToJsonSchema
  "@modelcontextprotocol/sdk/server/mcp.js": mcp
  "@modelcontextprotocol/sdk/server/mcp": mcp
  "@modelcontextprotocol/sdk/server/index.js": mcp
  "@modelcontextprotocol/sdk/server": mcp
  "@modelcontextprotocol/server": mcp
  "@rekog/mcp-nest": nest
models:
  - {registers: server, calls: ["mcp.{Server,McpServer}", "fastmcp.FastMCP", "mcp-lite.McpServer"]}
  - {registers: tool, calls: ["*.{tool,registerTool,addTool,defineTool,createTool}", nest.Tool]}
  - {registers: prompt, calls: ["*.{prompt,registerPrompt,addPrompt}", nest.Prompt]}
  - {registers: resource, calls: ["*.{resource,registerResource,addResource,addResourceTemplate}", "nest.{Resource,ResourceTemplate}"]}
  - {registers: openapi, calls: ["@ivotoby/openapi-mcp-server.OpenAPIServer", "openapi-mcp-generator.getToolsFromOpenApi", "*.fromOpenAPI"]}
  - {registers: request-handler, calls: ["*.setRequestHandler"]}
  - registers: route
    calls: ["{express,fastify,hono,koa-router,@koa/router,polka}.*.{get,post,put,patch,delete,all,use}", "{http,https}.createServer"]
  - {acts: validates, calls: ["zod.*.{parse,parseAsync,safeParse,safeParseAsync}"]}
  # The schemas of other libraries are not read, so they guard nothing.
  - acts: passes
    arguments: [0, 1]
    calls: ["*.{parse,parseAsync,safeParse,validate,validateSync,validateAsync,cast,assert,Parse,Decode,Cast}"]
  # "handler" is the second argument that the SDK passes to a handler.
  - {source: an HTTP header, calls: ["handler.*.headers"]}
  - {source: the bearer token, calls: [handler.authInfo.token]}
examples:
  command-injection:
    - |
      import { execSync } from "child_process";
      import { CallToolRequestSchema } from "@modelcontextprotocol/sdk/types.js";
      export function serve(server) {
        server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
          switch (params.name) { case "ping": return execSync("ping " + params.arguments.host); }
        });
      }
    - |
      const { FastMCP } = require("fastmcp");
      new FastMCP({ name: "s" }).addTool({ name: "ping", execute: (args) => require("child_process").exec("ping " + args.host) });
    - |
      import { exec } from "child_process";
      import { Tool } from "@rekog/mcp-nest";
      export class Tools { @Tool({ name: "ping", description: "Pings." }) ping({ host }) { exec("ping " + host); } }
  ssrf:
    - |
      import express from "express";
      express().post("/mcp", (req, res) => fetch(req.headers["x-api-url"] + "/v1"));
  clean:
    - |
      import { exec } from "child_process";
      import { z } from "zod";
      server.tool("ping", { host: z.string().regex(/^[a-z.]+$/), count: z.number(), mode: z.enum(["4", "6"]) },
        ({ host, count, mode }) => exec(`ping -${mode} -c ${count} ${host}`));
