// An MCP server behind oidc-provider, each on an origin of its own. It prints the server's URL.
// The issuer is named with a final slash that its own metadata lacks, as Google's often is.
import { once } from "node:events";
import http from "node:http";
import { json } from "node:stream/consumers";
import Provider, { errors } from "oidc-provider";

async function listen() {
  const server = http.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  return [server, `http://127.0.0.1:${server.address().port}`];
}

const [issuerServer, issuer] = await listen();
const [mcpServer, origin] = await listen();
const resource = `${origin}/mcp`;

const registered = (method) => ({
  client_id: method,
  client_secret: "a secret+with/odd=signs",
  token_endpoint_auth_method: method,
  application_type: "native",
  redirect_uris: ["http://127.0.0.1/callback"],
  grant_types: ["authorization_code", "refresh_token"],
});

const provider = new Provider(issuer, {
  clients: [registered("client_secret_basic"), registered("client_secret_post")],
  // Using a rotated token again revokes the whole grant.
  rotateRefreshToken: true,
  findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
  features: {
    devInteractions: { enabled: false },
    registration: { enabled: true },
    resourceIndicators: {
      enabled: true,
      getResourceServerInfo(_, indicator) {
        if (indicator !== resource) throw new errors.InvalidTarget();
        // toolfence refreshes a token this close to its end before each use.
        return { scope: "mcp", audience: resource, accessTokenTTL: 9, accessTokenFormat: "opaque" };
      },
    },
  },
});

let refreshes = 0;
provider.on("grant.success", (ctx) => {
  if (ctx.oidc.params.grant_type === "refresh_token") refreshes++;
});

async function consent(request, response) {
  const { params } = await provider.interactionDetails(request, response);
  const grant = new provider.Grant({ accountId: "me", clientId: params.client_id });
  grant.addOIDCScope("openid offline_access");
  grant.addResourceScope(resource, "mcp");
  await provider.interactionFinished(request, response, { login: { accountId: "me" }, consent: { grantId: await grant.save() } });
}

const serveIssuer = provider.callback();
issuerServer.on("request", (request, response) => (request.url.startsWith("/interaction/") ? consent : serveIssuer)(request, response));

mcpServer.on("request", async (request, response) => {
  const reply = (body) => response.setHeader("Content-Type", "application/json").end(JSON.stringify(body));
  if (request.url === "/refreshes") return reply(refreshes);
  // With the openid scope, a refresh that names no resource gets a token for the issuer's own use.
  if (request.url === "/metadata") return reply({ resource, authorization_servers: [`${issuer}/`], scopes_supported: ["openid", "mcp"] });

  const token = await provider.AccessToken.find(request.headers.authorization?.replace("Bearer ", ""));
  if (token?.aud !== resource) return response.writeHead(401, { "WWW-Authenticate": `Bearer resource_metadata="${origin}/metadata"` }).end();
  if (request.method !== "POST") return response.writeHead(405).end();
  const { id, method } = await json(request);
  if (id === undefined) return response.writeHead(202).end();
  const result = {
    initialize: { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "protected", version: "1" } },
    "tools/list": { tools: [{ name: "get_forecast", description: "Returns the forecast.", inputSchema: { type: "object" } }] },
  }[method];
  reply({ jsonrpc: "2.0", id, ...(result ? { result } : { error: { code: -32601, message: "Method not found" } }) });
});

console.log(resource);
