package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/ui/words"
)

func explainUsage(command *cli.Command, err error) error {
	unknown, isUnknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	if !isUnknown {
		return errors.New(err.Error() + "; see toolfence --help")
	}
	if unknown == "stdio" {
		return errors.New("write --stdio as a word of its own, followed by the server's command")
	}
	for _, sub := range command.Root().Commands {
		if slices.ContainsFunc(sub.Flags, func(flag cli.Flag) bool { return flag.Names()[0] == unknown }) {
			return fmt.Errorf("--%s belongs to toolfence %s, and stands after that word", unknown, sub.Name)
		}
	}
	var names []string
	for _, flag := range slices.Concat(command.Root().Flags, command.Flags) {
		names = append(names, "--"+flag.Names()[0])
	}
	if near := words.Nearest("--"+unknown, names); near != "" {
		return fmt.Errorf("there is no flag --%s; did you mean %s?", unknown, near)
	}
	return fmt.Errorf("there is no flag --%s; see toolfence --help", unknown)
}
