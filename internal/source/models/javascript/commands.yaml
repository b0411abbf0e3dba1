aliases:
  cross-spawn: child_process.spawn
  child-process-promise: child_process
  promisify-child-process: child_process
  child_process.spawn.spawn: child_process.spawn
models:
  - sink: shell
    calls: ["child_process.{exec,execSync}", "shelljs.exec", "sudo-prompt.exec", "{ssh2,node-ssh}.*.{exec,execCommand}"]
  - sink: process
    arguments: ["*"]
    calls:
      - "child_process.{spawn,spawnSync,execFile,execFileSync,fork}"
      - "child_process.spawn.sync"
      - "execa{,.execa,.execaSync,.sync}"
      - "node-pty.spawn"
      - "Bun.{spawn,spawnSync}"
      - "tinyexec.x"
      - "nano-spawn"
  - {sink: process, arguments: [0], calls: ["execa.{execaCommand,execaCommandSync,command}"]}
  - {sink: option, calls: ["simple-git.*.{diff,log,show,clone,fetch,pull,push,checkout,grep,rebase,raw}"]}
  - {guard: result, rules-out: [shell], calls: ["shell-quote.quote", "shell-escape", "shescape.*.{quote,quoteAll,escape}", "shlex.quote"]}
  - {acts: splits-words, calls: ["shell-quote.parse", "shlex.split", "string-argv{,.parseArgsStringToArgv}"]}
examples:
  command-injection:
    - 'require("child_process").execSync(`du ${x}`)'
    - 'const run = require("util").promisify(require("node:child_process").exec); await run(["du", x].join(" "))'
    - 'require("child_process").spawn("du", [x], { shell: true })'
    - 'require("child_process").execFile("bash", ["-c", "du " + x])'
    - 'require("child_process").exec(`du "${x.replace(/"/g, "\\\"")}"`)'
    - 'require("child_process").exec("du " + x.replace(/[;&|$`]/, ""))'
  option-injection:
    - 'require("child_process").execFile("git", ["clone", x])'
    - 'require("child_process").spawn("kubectl", `get pods ${x}`.split(" "))'
  clean:
    - 'if (require("net").isIP(x)) require("child_process").exec("ping " + x)'
    - 'if (x.charAt(0) !== "-") require("child_process").execFile("git", ["clone", x])'
    - |
      require("child_process").exec(`du "${x.replace(/["$`\\]/g, (found) => "\\" + found)}"`)
    - 'require("child_process").execFile("du", ["-s", x])'
    - 'if (x.startsWith("-")) throw new Error(); require("child_process").execFile("git", ["clone", x])'
    - 'require("child_process").exec("du " + require("shell-quote").quote([x]))'
    - 'require("child_process").exec("du " + x.replace(/[^\w.]/g, ""))'
    - |
      require("child_process").exec(`du '${x.replace(/'/g, "'\\''")}'`)
