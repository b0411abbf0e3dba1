package main

import (
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/urfave/cli/v3"
)

func fullNames(prefix string, command *cli.Command) []string {
	name := prefix + command.Name
	names := []string{name}
	for _, sub := range command.Commands {
		names = append(names, fullNames(name+" ", sub)...)
	}
	return names
}

func TestEveryCommandDeclaresWhichFlagsApply(t *testing.T) {
	commands := fullNames("", newInvocation().rootCommand())
	slices.Sort(commands)
	if diff := cmp.Diff(commands, slices.Sorted(maps.Keys(applicableFlags))); diff != "" {
		t.Errorf("applicableFlags needs a row for each command, and no other:\n%s", diff)
	}
}

func TestEverySharedFlagIsDeclaredForSomeCommand(t *testing.T) {
	defined := map[string]bool{"stdio": true}
	for _, flag := range newInvocation().sharedFlags() {
		defined[flag.Names()[0]] = true
	}
	declared := map[string]bool{}
	for _, names := range applicableFlags {
		for _, name := range slices.Concat(names, generalFlags) {
			declared[name] = true
		}
	}
	if diff := cmp.Diff(defined, declared); diff != "" {
		t.Errorf("applicableFlags must name each shared flag, and no other:\n%s", diff)
	}
}

// A command's own flag that was not local would be accepted in silence by the commands below it.
func TestACommandsOwnFlagsAreLocal(t *testing.T) {
	for _, command := range newInvocation().rootCommand().Commands {
		for _, flag := range command.Flags {
			if !flag.(cli.LocalFlag).IsLocal() && command.Name != "guard" { // guard install passes its flags on
				t.Errorf("--%s of %s is not local", flag.Names()[0], command.Name)
			}
		}
	}
}
