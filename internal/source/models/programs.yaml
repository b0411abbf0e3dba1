# Command-line programs whose arguments can do harm without a shell. The examples are in each language's commands.yaml.
programs:
  - {names: [sh, bash, zsh, dash, ksh, fish, su], script: [-c, -lc, -ic, -ec], runs: shell}
  - {names: [cmd], script: [/c, /C, /k], runs: shell}
  - {names: [powershell, pwsh], script: [-Command, -command, -c], runs: shell}
  - {names: [python, pypy], script: [-c], runs: code}
  - {names: [node, bun, deno], script: [-e, --eval, -p, eval], runs: code}
  - {names: [osascript, perl, ruby, lua, Rscript, julia], script: [-e], runs: code}
  - {names: [php], script: [-r], runs: code}
  - {names: [psql], script: [-c, --command], runs: sql}
  - {names: [mysql, mariadb], script: [-e, --execute], runs: sql}
  # --output writes a file, and --upload-pack, --exec and their kin run a command.
  - names: [git]
    harmful-options: true
    subcommands: [diff, log, show, shortlog, blame, grep, archive, clone, fetch, pull, push, ls-remote, rebase,
      checkout, format-patch, rev-list, difftool]
    switches: [--oneline, --stat, --cached, --staged, --name-only, --name-status, --no-color, --graph, --all, --patch,
      -p, --quiet, -q, --no-pager, --tags, --heads, --porcelain, --numstat, --no-ext-diff, --no-merges, --merges,
      --prune, --force, -f, --rebase, --bare, --mirror, --recursive, --single-branch, --follow, --reverse, --decorate,
      --verbose, -v, -u]
  - names: [curl]
    harmful-options: true
    operands: url
    switches: [-s, -S, -L, -f, -k, -i, -I, -v, -sS, -sL, -sSL, -fsSL, --silent, --location, --fail]
  - {names: [wget], harmful-options: true, operands: url, switches: [-q, -qO-, --quiet]}
  - {names: [ssh], harmful-options: true, runs: shell, runs-operands: true, switches: [-a, -v, -q, -t, -tt, -T, -n]}
  - {names: [scp, sftp, rsync], harmful-options: true, switches: [-a, -v, -z, -avz, -r, -q, -T]}
  - names: [tar, zip, find, rg, fd, sed, awk, nmap, tcpdump, hg, svn, yt-dlp, youtube-dl, pandoc, tshark, 7z, man, sqlite3]
    harmful-options: true
    switches: [--json, -n, -i, -r, -l, --line-number, --no-heading]
  - {names: [cat, head, tail, rm, cp, mv, tee, touch], operands: path, switches: [-r, -f, -rf, -R]}
