models:
  - sink: shell
    arguments: [0, cmd, command]
    calls:
      - "os.{system,popen}"
      - "subprocess.{getoutput,getstatusoutput}"
      - "asyncio.*.create_subprocess_shell"
      - "{invoke,fabric}.*.{run,sudo,local}"
      - "{paramiko,asyncssh,netmiko}.*.{exec_command,run,send_command}"
      - "*.{exec_command,subprocess_shell}"
      - "pexpect.{spawn,run}"
      - delegator.run
  - sink: process
    arguments: [0, args, command]
    calls: ["subprocess.{run,call,check_call,check_output,Popen}", "{anyio,trio}.{run_process,open_process}", pty.spawn, psutil.Popen]
  - {sink: process, arguments: ["*"], calls: ["asyncio.*.create_subprocess_exec", "os.{execl,execlp,startfile}"]}
  - {sink: process, arguments: [1], calls: ["os.{execv,execvp,execve,posix_spawn,posix_spawnp}"]}
  - {sink: process, arguments: [0, cmd], calls: ["*.exec_run"]}
  - {sink: process, arguments: [0, command], calls: ["git.*.execute"]}
  # GitPython hands these to git as they are.
  - {sink: option, calls: ["git.*.{diff,log,show,blame,grep,archive,checkout,rebase,ls_remote,rev_list,shortlog}"]}
  - {guard: returns, rules-out: [all], calls: ["git.*.rev_parse"]}
  - {guard: result, rules-out: [shell], calls: ["shlex.{quote,join}", pipes.quote, "{oslex,mslex}.quote"]}
  - {acts: splits-words, calls: [shlex.split]}
  - {acts: keeps, calls: [subprocess.list2cmdline]}
examples:
  command-injection:
    - 'import git; git.Repo(".").git.execute("git log " + x, shell=True)'
    - 'import os; os.system("du " + x)'
    - 'import subprocess; subprocess.run(f"du {x}", shell=True)'
    - 'import subprocess; subprocess.run(["sh", "-c", "du %s" % x])'
    - 'import subprocess; subprocess.Popen(args=[x, "--version"])'
    - 'import asyncio; asyncio.create_subprocess_shell("du {}".format(x))'
    - 'import os, json; os.system("du " + json.dumps(x))'
    - "import os; os.system('du \"' + x.replace('\"', '') + '\"')"
    - 'import os, string; os.system(string.Template("du $folder").substitute(folder=x))'
  option-injection:
    - 'import subprocess, shlex; subprocess.run(shlex.split(f"kubectl get {x}"))'
    - 'import subprocess; subprocess.run(["git", "log", "--oneline", x])'
    - 'import subprocess; subprocess.run(["dbt", "--select"] + x.split(" "))'
    - 'import git; git.Repo(".").git.diff(x)'
  code-injection:
    - 'import subprocess, sys; subprocess.run([sys.executable, "-c", f"import {x}"])'
  clean:
    - 'import ipaddress, os; ipaddress.ip_address(x); os.system("ping " + x)'
    - 'import subprocess; x[0] == "-" or subprocess.run(["git", "log", x])'
    - 'import subprocess; subprocess.run(["du", "-s", x])'
    - 'import subprocess; subprocess.run(["git", "log", "--", x])'
    - 'import subprocess; subprocess.run(["git", "log", "--author", x, f"--grep={x}"])'
    - 'import os, shlex; os.system("du -- " + shlex.quote(x))'
    - 'import subprocess, shlex; subprocess.run(shlex.split("kubectl " + x))'
    - 'import subprocess, shlex; subprocess.run(shlex.split(f"du -s {shlex.quote(x)}"))'
