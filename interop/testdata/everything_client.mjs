// @ts-check
// Uses every feature of server-everything, and prints what came back as one JSON object.
// Usage: node everything_client.mjs list|use stdio COMMAND... | streamableHttp URL | sse URL

import { EventEmitter, once } from "node:events";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { InMemoryTaskStore } from "@modelcontextprotocol/sdk/experimental/tasks";
import * as types from "@modelcontextprotocol/sdk/types.js";

const [mode, wire, address, ...args] = process.argv.slice(2);
/** @type {Record<string, unknown>} */
const seen = {};
const notifications = new EventEmitter();
const calledTools = new Set();
let roots = [{ uri: "file:///project", name: "project" }];

const client = new Client({ name: "interop", version: "1" }, {
  capabilities: {
    roots: { listChanged: true },
    sampling: {},
    elicitation: { form: {}, url: {} },
    tasks: { list: {}, cancel: {}, requests: { sampling: { createMessage: {} }, elicitation: { create: {} } } },
  },
  taskStore: new InMemoryTaskStore(),
});

/** @returns {import("@modelcontextprotocol/sdk/shared/transport.js").Transport} */
function transport() {
  if (wire === "stdio") {
    return new StdioClientTransport({ command: address, args });
  }
  return wire === "sse" ? new SSEClientTransport(new URL(address)) : new StreamableHTTPClientTransport(new URL(address));
}

/**
 * Answers a question of the server, as a task if it asks for one.
 * @param {{params: {task?: {ttl?: number}}}} request
 * @param {import("@modelcontextprotocol/sdk/shared/protocol.js").RequestTaskStore} tasks
 * @param {types.Result} result
 * @returns {Promise<types.Result>}
 */
async function answer(request, tasks, result) {
  if (!request.params.task) {
    return result;
  }
  const task = await tasks.createTask({ ttl: request.params.task.ttl });
  const created = { task: { ...task } };
  await tasks.storeTaskResult(task.taskId, "completed", result);
  return created;
}

client.setRequestHandler(types.ListRootsRequestSchema, () => ({ roots }));
client.setRequestHandler(types.CreateMessageRequestSchema, (request, extra) => {
  const content = { type: "text", text: `Sampled for ${JSON.stringify(request.params.messages)}` };
  return answer(request, extra.taskStore, { role: "assistant", model: "mock", content });
});
client.setRequestHandler(types.ElicitRequestSchema, (request, extra) => {
  const content = request.params.mode === "url" ? undefined : { name: "Ada", interpretation: "snake" };
  return answer(request, extra.taskStore, { action: "accept", content });
});
client.fallbackNotificationHandler = async ({ method, params }) => void notifications.emit(method, params);

/**
 * @param {string} method
 * @param {RegExp} pattern
 * @returns {Promise<unknown>} the params of the next such notification that fits the pattern
 */
async function next(method, pattern = /./) {
  return new Promise((resolve) => notifications.on(method, (params = {}) => pattern.test(JSON.stringify(params)) && resolve(params)));
}

/**
 * @param {string} label
 * @param {Promise<unknown>} outcome
 * @returns {Promise<void>}
 */
async function record(label, outcome) {
  seen[label] = await outcome.catch(({ code, message, data }) => ({ failed: { code, message, data } }));
}

/**
 * @param {string} name
 * @param {Record<string, unknown>} values
 * @param {import("@modelcontextprotocol/sdk/shared/protocol.js").RequestOptions} [options]
 * @returns {Promise<types.CallToolResult>}
 */
function call(name, values = {}, options = undefined) {
  calledTools.add(name);
  return client.callTool({ name, arguments: values }, undefined, options);
}

/** @returns {Promise<void>} */
async function usePlainTools() {
  /** @type {[string, Record<string, unknown>][]} */
  const calls = [
    ["echo", { message: "héllo \u2028 🌍\n<b>" }],
    ["echo", { message: 7 }],
    ["get-sum", { a: 2, b: 40.5 }],
    ["get-annotated-message", { messageType: "error", includeImage: true }],
    ["get-resource-reference", { resourceType: "Text", resourceId: 2 }],
    ["get-structured-content", { location: "Chicago" }],
    ["get-tiny-image", {}],
    ["get-env", {}],
    ["trigger-sampling-request", { prompt: "Name a city" }],
    ["trigger-sampling-request-async", { prompt: "Name a river" }],
    ["trigger-elicitation-request", {}],
    ["trigger-elicitation-request-async", {}],
    ["trigger-url-elicitation", { url: "http://127.0.0.1/consent", elicitationId: "one" }],
    ["trigger-url-elicitation", { url: "http://127.0.0.1/consent", errorPath: true }],
  ];
  await Promise.all(calls.map(([name, values]) => record(`${name} ${JSON.stringify(values)}`, call(name, values))));
}

/** @returns {Promise<void>} */
async function useProgressAndCancellation() {
  const name = "trigger-long-running-operation";
  /** @type {types.Progress[]} */
  const steps = [];
  await record("long-running", call(name, { duration: 0.9, steps: 3 }, { onprogress: (step) => steps.push(step) }));
  // The client drops the last step if it reads the result in the same chunk.
  seen.progress = steps.slice(0, 2);
  const abort = new AbortController();
  await record("cancelled", call(name, { duration: 1, steps: 2 }, { signal: abort.signal, onprogress: () => abort.abort("enough") }));
}

/** @returns {Promise<void>} */
async function useTasks() {
  const name = "simulate-research-query";
  calledTools.add(name);
  /** @type {() => Promise<string>} */
  const begin = async () => {
    const params = { name, arguments: { topic: "python", ambiguous: true }, task: { ttl: 60000 } };
    return (await client.request({ method: "tools/call", params }, types.CreateTaskResultSchema)).task.taskId;
  };
  const { tasks } = client.experimental;
  const id = await begin();
  await record("task result", tasks.getTaskResult(id, types.CallToolResultSchema));
  await record("task", tasks.getTask(id));
  await record("tasks", tasks.listTasks());
  await record("cancelled task", tasks.cancelTask(await begin()));
}

/** @returns {Promise<void>} */
async function useRootsAndLogging() {
  await record("roots", call("get-roots-list"));
  roots = [...roots, { uri: "file:///other", name: "other" }];
  const updated = next("notifications/message", /Roots updated: 2/);
  await client.sendRootsListChanged();
  await record("roots updated", updated);
  await record("changed roots", call("get-roots-list"));

  await record("level", client.setLoggingLevel("debug"));
  const logged = next("notifications/message", /level.message/);
  await record("logging on", call("toggle-simulated-logging"));
  await record("logged at a random level", logged.then(Object.keys));
  await record("logging off", call("toggle-simulated-logging"));
}

/** @returns {Promise<void>} */
async function useResources() {
  const { resources } = await client.listResources();
  const links = await call("get-resource-links", { count: 4 });
  const announced = next("notifications/resources/list_changed");
  const made = await call("gzip-file-as-resource", { name: "a.gz", data: "data:text/plain,hello" });
  Object.assign(seen, { links, made, announced: await announced });
  const uris = [...resources, ...links.content, ...made.content].flatMap((item) => ("uri" in item ? [item.uri] : []));
  for (const uri of [...uris, "demo://resource/dynamic/text/77", "demo://resource/dynamic/blob/78"]) {
    await record(`read ${uri}`, client.readResource({ uri }));
  }

  const { uri } = resources[0];
  await record("subscribe", client.subscribeResource({ uri }));
  const updated = once(notifications, "notifications/resources/updated");
  await record("updates on", call("toggle-subscriber-updates"));
  await record("updated", updated);
  await record("updates off", call("toggle-subscriber-updates"));
  await record("unsubscribe", client.unsubscribeResource({ uri }));
}

/** @returns {Promise<void>} */
async function usePrompts() {
  const values = { city: "Oslo", department: "Sales", name: "Eve", resourceType: "Text", resourceId: "3" };
  for (const { name } of (await client.listPrompts()).prompts) {
    await record(`prompt ${name}`, client.getPrompt({ name, arguments: values }));
  }
  await record("complete a prompt", client.complete({
    ref: { type: "ref/prompt", name: "completable-prompt" },
    argument: { name: "name", value: "E" },
    context: { arguments: { department: "Sales" } },
  }));
  for (const { uriTemplate: uri } of (await client.listResourceTemplates()).resourceTemplates) {
    await record(`complete ${uri}`, client.complete({ ref: { type: "ref/resource", uri }, argument: { name: "resourceId", value: "1" } }));
  }
}

const askedForRoots = next("notifications/message", /Roots updated: 1/);
await client.connect(transport());
await askedForRoots;
const { tools } = await client.listTools();
seen.tools = tools;
if (mode === "use") {
  seen.handshake = [client.getServerVersion(), client.getServerCapabilities(), client.getInstructions()];
  await record("prompts", client.listPrompts());
  await record("resources", client.listResources());
  await record("templates", client.listResourceTemplates());
  await Promise.all([usePlainTools(), useProgressAndCancellation(), useTasks(), useRootsAndLogging(), useResources(), usePrompts()]);
  await record("ping", client.ping());
  seen.unused = tools.map(({ name }) => name).filter((name) => !calledTools.has(name));
}
await client.close();
process.stdout.write(JSON.stringify(seen), () => process.exit());
