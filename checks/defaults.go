package checks

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/catalog"
)

var (
	protectiveWords = strings.Fields(`dry dryrun confirm confirmation approval consent ask readonly sandbox sandboxed verify verification
		validate validation safe safety secure strict backup preview simulate tls ssl https redact sanitize encrypt isolated
		restrict restricted protect protected draft private trash soft interactive testnet paper unauthorized auth`)
	dangerousWords = strings.Fields(`force recursive recursively overwrite insecure unsafe dangerous dangerously delete remove purge drop
		destructive permanent permanently hard cascade prune sudo root admin privileged elevated shell exec execute apply commit
		push send publish public write writes writable readwrite rw symlinks unrestricted live production prod mainnet yes
		confirmed approve approved network secrets`)
	// These turn a protection into a danger, as in skip_confirmation and auto_confirm.
	waivingWords = strings.Fields("no non skip disable disabled ignore bypass without auto allow")
	onValues     = strings.Fields("true on yes 1 always enabled required")
	offValues    = strings.Fields("false off no 0 never disabled none")

	statedDefault = sync.OnceValue(func() *regexp.Regexp {
		const state = `(true|false|on|off|enabled|disabled)`
		return regexp.MustCompile(`(?i)\bdefaults?(?: to| is|:|=)? ?\W?` + state + `\b|\b` + state + `\W? (?:by default|\(default\))`)
	})
)

// stance is whether a setting holds a tool back or lets it loose.
type stance int

const (
	indifferent stance = 0
	protective  stance = 1
	dangerous   stance = -1
)

// stanceOfName tells what it means for a switch or mode of this name to be on.
func stanceOfName(name string) stance {
	words := nameWords(strings.ReplaceAll(strings.Join(nameWords(name), " "), "read only", "readonly"))
	isProtective, isDangerous := hasAny(words, protectiveWords), hasAny(words, dangerousWords)
	isWaived := hasAny(words, waivingWords)
	switch {
	case isProtective && isWaived:
		return dangerous
	case isProtective, isDangerous && isWaived && !hasAny(words, []string{"auto", "allow"}):
		return protective
	case isDangerous:
		return dangerous
	}
	return indifferent
}

// stanceOf tells what it means for a setting to have a value.
func stanceOf(name, value string) stance {
	switch value = strings.ToLower(value); {
	case slices.Contains(onValues, value):
		return stanceOfName(name)
	case slices.Contains(offValues, value):
		return -stanceOfName(name)
	case value == "read":
		return protective
	case strings.ContainsAny(value, " /."):
		return indifferent
	}
	return stanceOfName(value)
}

// tally counts, for one name, the places in a schema where it is safe or unsafe by default.
type tally struct{ safe, unsafe, protections, dangers, demanded int }

func (t *tally) count(name, value string) {
	isSwitchedOff := slices.Contains(offValues, strings.ToLower(value))
	switch stanceOf(name, value) {
	case protective:
		t.safe++
		if !isSwitchedOff {
			t.protections++
		}
	case dangerous:
		t.unsafe++
		// A new dry_run that is off takes nothing away.
		if !isSwitchedOff {
			t.dangers++
		}
	}
}

// talliesOf goes by name and not by place, so that moving a parameter into $defs changes nothing.
func talliesOf(tool catalog.Value) map[string]*tally {
	tallies := map[string]*tally{}
	of := func(name string) *tally {
		key := strings.Join(nameWords(name), "")
		if tallies[key] == nil {
			tallies[key] = &tally{}
		}
		return tallies[key]
	}
	for field := range fieldsIn(tool.Get("inputSchema")) {
		if field.Type() == catalog.Object || field.Type() == catalog.Array {
			continue
		}
		name, value := field.parameter, strings.Trim(field.Raw(), `"`)
		switch key := field.key; {
		case key == "default", key == "const" && field.outerKey == name:
			of(name).count(name, value)
		case field.outerKey == "default":
			of(key).count(key, value)
		case key == "required" && strings.Contains(strings.ToLower(value), "confirm"):
			of(value).demanded++
		case key == "description":
			if stated := statedDefault().FindStringSubmatch(value); stated != nil {
				of(name).count(name, stated[1]+stated[2])
			}
		}
	}
	return tallies
}

// weakensDefault reports whether a tool that is called with the same arguments is now held back less.
func weakensDefault(before, after catalog.Value) bool {
	old, current := talliesOf(before), talliesOf(after)
	for name, was := range old {
		now := current[name]
		if now == nil {
			now = &tally{}
		}
		isTurned := was.safe > 0 && now.unsafe > was.unsafe
		if isTurned || was.protections > 0 && now.protections == 0 || was.demanded > 0 && now.demanded == 0 {
			return true
		}
	}
	for name, now := range current {
		if now.dangers > 0 && (old[name] == nil || old[name].dangers == 0) {
			return true
		}
	}
	return false
}
