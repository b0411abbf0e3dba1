package main

import (
	"context"
	"errors"
	"os"
	"slices"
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

func completionCommand() *cli.Command {
	return &cli.Command{
		Name: "completion", ArgsUsage: "SHELL", Usage: "print completions for bash, zsh or fish", Action: completion,
		Description: "Prints a completion script. Add one of these to your shell's start-up file:\n\n" +
			"  source <(toolfence completion bash)\n  source <(toolfence completion zsh)\n  toolfence completion fish | source",
	}
}

func completion(_ context.Context, command *cli.Command) error {
	script, ok := completionScripts[command.Args().First()]
	if !ok {
		return errors.New("name the shell: toolfence completion bash, zsh or fish")
	}
	root := command.Root()
	var commands []string
	spellings, flags := []string{"--stdio"}, slices.Clone(root.Flags)
	for _, sub := range root.Commands {
		commands, flags = append(commands, sub.Name), append(flags, sub.Flags...)
	}
	for _, flag := range flags {
		spellings = append(spellings, "--"+flag.Names()[0])
	}
	return write(os.Stdout, []byte(strings.NewReplacer("@LEVELS@", levels, "@COMMANDS@", strings.Join(commands, " "), "@FLAGS@", strings.Join(spellings, " ")).Replace(script)))
}
