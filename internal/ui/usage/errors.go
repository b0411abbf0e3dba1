package usage

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/ui/words"
)

// Explain rewords an error of the flag parser, and says what the user may have meant.
func Explain(command *cli.Command, err error) error {
	// The library has no type for this error.
	name, isUnknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	if !isUnknown {
		return fmt.Errorf("%w; see toolfence --help", err)
	}
	unknown := "--" + name
	if unknown == "--stdio" {
		return errors.New("write --stdio as a word of its own, followed by the server's command")
	}
	for _, sub := range command.Root().Commands {
		if slices.Contains(longNames(sub.Flags), unknown) {
			return fmt.Errorf("%s belongs to toolfence %s, and stands after that word", unknown, sub.Name)
		}
	}
	known := longNames(slices.Concat(command.Root().Flags, command.Flags))
	if near := words.Nearest(unknown, known); near != "" {
		return fmt.Errorf("there is no flag %s; did you mean %s?", unknown, near)
	}
	return fmt.Errorf("there is no flag %s; see toolfence --help", unknown)
}
