// @ts-check
// Uploads a program to toolfence serve as its reply says, and prints the verdict of run_memcheck as JSON.
// Usage: node upload_client.mjs URL TOKEN PROGRAM

import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [address, token, program] = process.argv.slice(2);
const client = new Client({ name: "interop", version: "1" });
const requestInit = { headers: { Authorization: `Bearer ${token}` } };
await client.connect(new StreamableHTTPClientTransport(new URL(address), { requestInit }));
await client.listTools(); // from now on, the client holds each result to its schema

/**
 * @param {string} name
 * @param {Record<string, unknown>} values
 * @returns {Promise<Record<string, string>>}
 */
async function call(name, values) {
  const result = await client.callTool({ name, arguments: values });
  if (result.isError) {
    throw new Error(JSON.stringify(result.content));
  }
  return /** @type {Record<string, string>} */ (result.structuredContent);
}

const content = readFileSync(program);
const sha256 = createHash("sha256").update(content).digest("hex");
const offer = await call("create_upload", { name: basename(program), size: content.length, sha256 });
execSync(offer.command, { cwd: dirname(program) });
console.log(JSON.stringify(await call("run_memcheck", { artifactId: offer.artifactId })));
await client.close();
