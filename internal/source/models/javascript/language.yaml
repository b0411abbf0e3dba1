# How the runtime and the common helpers pass values on.
aliases: {lodash-es: lodash}
models:
  - acts: keeps
    calls:
      - String
      - Buffer.from
      - structuredClone
      - "Object.{freeze,seal}"
      - "Promise.{resolve,all}"
      - util.promisify
      - "lodash.{cloneDeep,pick,omit,trim,memoize}"
      - "dedent"
      - "mcp.ResourceTemplate"
  - {acts: parses, calls: [JSON.parse, "{yaml,js-yaml}.{parse,load}"]}
  - {acts: serialises, calls: [JSON.stringify]}
  - {acts: formats, calls: [util.format]}
  - {acts: nothing, calls: ["console.{log,error,warn,info,debug}", Array.isArray, Error, TypeError, "crypto.*.{update,digest}"]}
  - guard: result
    rules-out: [all]
    calls: [Number, parseInt, parseFloat, BigInt, "Number.{parseInt,parseFloat}", "Math.{min,max,floor,ceil,round,abs,trunc}", btoa]
  - guard: "true"
    rules-out: [all]
    calls: [isFinite, "Number.{isInteger,isFinite,isSafeInteger}", "validator.*.{isUUID,isAlphanumeric,isInt,isNumeric}", uuid.validate]
  - {guard: "false", rules-out: [all], calls: [isNaN, Number.isNaN]}
  - {acts: reads-number, calls: [Number]}
  - {acts: asserts, calls: ["assert{,.ok,.strict,.strict.ok}", "assert/strict{,.ok}", invariant, tiny-invariant]}
  - {acts: compiles, calls: [RegExp]}
  - {acts: quotes-pattern, calls: [RegExp.escape, lodash.escapeRegExp, escape-string-regexp]}
  - {acts: makes-list, calls: [Set, "Array.{from,of}"]}
  - {acts: makes-record, calls: [Map, WeakMap, Object.fromEntries, Object.create]}
  - {acts: assigns, calls: [Object.assign, "lodash.{merge,assign,defaults}"]}
  - {acts: keys, calls: [Object.keys]}
  - {acts: values, calls: [Object.values]}
  - {acts: entries, calls: [Object.entries]}
  - {acts: has-key, calls: [Object.hasOwn, Object.prototype.hasOwnProperty.call]}
  - {acts: listens, calls: ["*.{on,once,addListener}"]}
  - {acts: emits, calls: ["*.emit"]}
  - {acts: promises, calls: [Promise]}
  - {acts: settles, calls: [Promise.settle]}
  - {acts: environment, calls: [process.env, Bun.env]}
  - {acts: exits, calls: [process.exit]}
  - {acts: tests-truth, calls: [Boolean]}
  # The lowering spells typeof and super as Python does.
  - {acts: tests-type, calls: [isinstance]}
  - {acts: super, calls: [super]}
examples:
  command-injection:
    - 'await new Promise((done) => require("child_process").exec("du " + String(x), done))'
    - 'require("child_process").exec(Object.entries({ s: x }).map(([key, value]) => `-${key} ${value}`).join(" "))'
    - 'const folders = new Map(); folders.set("a", x); require("child_process").exec("du " + folders.get("a"))'
    - 'if (process.env.STRICT === "true" && !/^\w+$/.test(x)) throw new Error(); require("child_process").exec("du " + x)'
    - 'if (/\w+$/.test(x)) require("child_process").exec("du " + x)'
    - 'bus.on("job", (folder) => require("child_process").exec("du " + folder)); bus.emit("job", x)'
    - 'require("child_process").exec("du " + require("yup").string().validateSync(x))'
  clean:
    - 'require("child_process").exec(`sleep ${Number(x)}`)'
    - 'if (!new Set(["a", "b"]).has(x)) throw new Error(); require("child_process").exec("du " + x)'
    - 'require("child_process").exec("du " + ({ a: "/a", b: "/b" })[x])'
    - 'if ([";", "&", "|", "$", "`", "\n"].some((c) => x.includes(c))) return; require("child_process").exec("du " + x)'
    - 'if (typeof x !== "number") return; require("child_process").exec("sleep " + x)'
