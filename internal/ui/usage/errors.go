package usage

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/ui/words"
)

var errStrayValue = errors.New("an argument begins with a dash but is no flag, and is not shown in case it is a credential; " +
	"join a value to its flag, as in --bearer=VALUE, or begin a path with ./")

// CheckArguments refuses a stray value that the parser took for a target, because a digit follows its dash, or for a variable.
func CheckArguments(args []string) error {
	for _, arg := range args {
		if _, err := os.Stat(arg); err != nil && strings.HasPrefix(arg, "-") && !secret.IsFlagName(arg) {
			return errStrayValue
		}
	}
	return nil
}

// Explain rewords an error of the flag parser, and says what the user may have meant.
func Explain(command *cli.Command, err error) error {
	// The library has no type for this error.
	name, isUnknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	if !isUnknown {
		return fmt.Errorf("%s; see toolfence --help", withoutCredentials(err.Error()))
	}
	if !secret.IsFlagName(name) {
		return errStrayValue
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

// withoutCredentials masks the value that the parser quotes, which may have been meant for another flag.
func withoutCredentials(message string) string {
	var credentials []string
	for i, quoted := range strings.Split(message, `"`) {
		if i%2 == 0 {
			continue
		}
		credentials = append(credentials, secret.InArguments([]string{quoted})...)
		if secret.LooksRandom(quoted) {
			credentials = append(credentials, quoted)
		}
	}
	return secret.MaskSuspects(secret.NewMasker(credentials...).Mask(message))
}
