package usage

import (
	"errors"
	"strings"

	"github.com/urfave/cli/v3"
)

const levels = "critical high medium low info"

var completionScripts = map[string]string{
	"bash": `_toolfence() {
  local word=${COMP_WORDS[COMP_CWORD]} choices=
  case ${COMP_WORDS[COMP_CWORD-1]} in
    --fail-on) choices='@LEVELS@ off' ;;
    --min-severity) choices='@LEVELS@' ;;
    --drift) choices='all risky' ;;
    completion) choices='bash fish zsh' ;;
    signatures) choices=test ;;
    *) if [[ $word == -* ]]; then choices='@FLAGS@'; elif ((COMP_CWORD == 1)); then choices='@COMMANDS@'; fi ;;
  esac
  COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -F _toolfence toolfence
`,
	"zsh": `#compdef toolfence
_toolfence() {
  case $words[CURRENT-1] in
    --fail-on) compadd @LEVELS@ off ;;
    --min-severity) compadd @LEVELS@ ;;
    --drift) compadd all risky ;;
    completion) compadd bash fish zsh ;;
    signatures) compadd test ;;
    *) if [[ $PREFIX == -* ]]; then compadd -- @FLAGS@; else ((CURRENT == 2)) && compadd @COMMANDS@; _files; fi ;;
  esac
}
compdef _toolfence toolfence
`,
	"fish": `complete -c toolfence -n __fish_use_subcommand -a '@COMMANDS@'
for flag in @FLAGS@
    complete -c toolfence -l (string sub -s 3 -- $flag)
end
complete -c toolfence -l fail-on -x -a '@LEVELS@ off'
complete -c toolfence -l min-severity -x -a '@LEVELS@'
complete -c toolfence -l drift -x -a 'all risky'
complete -c toolfence -n '__fish_seen_subcommand_from completion' -x -a 'bash fish zsh'
`,
}

// Completion returns the script that completes a program's commands and flags in a shell.
func Completion(root *cli.Command, shell string) (string, error) {
	script, isKnown := completionScripts[shell]
	if !isKnown {
		return "", errors.New("name the shell: toolfence completion bash, zsh or fish")
	}
	flags := append([]string{"--stdio"}, longNames(root.Flags)...)
	for _, sub := range root.Commands {
		flags = append(flags, longNames(sub.Flags)...)
	}
	replacer := strings.NewReplacer(
		"@LEVELS@", levels,
		"@COMMANDS@", strings.Join(CommandNames(root), " "),
		"@FLAGS@", strings.Join(flags, " "),
	)
	return replacer.Replace(script), nil
}
