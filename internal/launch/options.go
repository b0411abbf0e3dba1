package launch

import (
	"cmp"
	"slices"
	"strings"
)

// option is one of a runner's options, under its long name.
type option struct{ name, value string }

// syntax is how a family of runners spells its options.
type syntax struct {
	kind         string
	parsePackage func(requirement string) (named namedPackage, isFromRegistry bool)
	// packageOption names the package in place of the first word.
	packageOption string
	longNames     map[string]string
	// valued lists the options that take a value, and switches some that do not. To a container engine, all others take one.
	valued, switches []string
	// harmless options change nothing about the code that runs. One that is given as NAME=VALUE is so with that value alone.
	harmless []string
}

var (
	npmValued = []string{
		"--package", "--call", "--registry", "--cache", "--prefix", "--userconfig", "--globalconfig", "--node-options",
		"--script-shell", "--shell", "--loglevel", "--workspace", "--before", "--tag",
	}
	npmSwitches = []string{"--prefer-offline", "--prefer-online", "--offline", "--ignore-scripts"}
	npmHarmless = []string{
		"--yes", "--quiet", "--silent", "--no-fund", "--no-audit", "--no-update-notifier", "--loglevel=silent", "--loglevel=error",
		"--loglevel=warn", "--loglevel=notice", "--loglevel=http", "--loglevel=info", "--loglevel=verbose", "--loglevel=silly",
	}

	npxSyntax = syntax{
		kind:          npm,
		parsePackage:  parseNPM,
		packageOption: "--package",
		longNames:     map[string]string{"-y": "--yes", "-q": "--quiet", "-s": "--silent", "-p": "--package", "-c": "--call"},
		valued:        npmValued,
		switches:      npmSwitches,
		harmless:      npmHarmless,
	}
	// To npm itself, -p means --parseable.
	npmExecSyntax = syntax{
		kind:          npm,
		parsePackage:  parseNPM,
		packageOption: "--package",
		longNames:     map[string]string{"-y": "--yes", "-q": "--quiet", "-s": "--silent", "-c": "--call"},
		valued:        npmValued,
		switches:      npmSwitches,
		harmless:      npmHarmless,
	}
	pnpmSyntax = syntax{
		kind:          npm,
		parsePackage:  parseNPM,
		packageOption: "--package",
		longNames:     map[string]string{"-y": "--yes", "-s": "--silent", "-c": "--shell-mode"},
		valued:        []string{"--package", "--registry", "--allow-build", "--reporter", "--loglevel"},
		harmless: []string{
			"--yes", "--silent", "--reporter=silent", "--reporter=default", "--reporter=append-only", "--reporter=ndjson",
			"--loglevel=silent", "--loglevel=error", "--loglevel=warn", "--loglevel=info", "--loglevel=debug",
		},
	}
	bunSyntax = syntax{
		kind:          npm,
		parsePackage:  parseNPM,
		packageOption: "--package",
		longNames:     map[string]string{"-y": "--yes", "-p": "--package", "-b": "--bun"},
		valued:        []string{"--package"},
		switches:      []string{"--bun", "--no-install"},
		harmless:      []string{"--yes", "--silent", "--verbose"},
	}
	yarnSyntax = syntax{
		kind:          npm,
		parsePackage:  parseNPM,
		packageOption: "--package",
		longNames:     map[string]string{"-y": "--yes", "-q": "--quiet", "-p": "--package"},
		valued:        []string{"--package"},
		harmless:      []string{"--yes", "--quiet"},
	}
	uvSyntax = syntax{
		kind:          pypi,
		parsePackage:  parsePyPI,
		packageOption: "--from",
		longNames: map[string]string{
			"-q": "--quiet", "-v": "--verbose", "-p": "--python", "-w": "--with", "-i": "--index-url", "-f": "--find-links",
			"-c": "--constraints",
		},
		valued: []string{
			"--from", "--with", "--with-editable", "--with-requirements", "--python", "--index", "--index-url", "--default-index",
			"--extra-index-url", "--find-links", "--constraints", "--overrides", "--directory", "--project", "--config-file", "--env-file",
			"--cache-dir", "--prerelease", "--exclude-newer", "--index-strategy", "--resolution", "--refresh-package", "--color",
			"--python-preference", "--link-mode",
		},
		switches: []string{"--isolated", "--offline", "--refresh", "--no-cache", "--native-tls"},
		harmless: []string{"--quiet", "--verbose", "--no-progress", "--color", "--link-mode"},
	}
	pipxSyntax = syntax{
		kind:          pypi,
		parsePackage:  parsePyPI,
		packageOption: "--spec",
		longNames:     map[string]string{"-q": "--quiet", "-v": "--verbose", "-i": "--index-url"},
		valued:        []string{"--spec", "--python", "--index-url", "--pip-args", "--with"},
		switches:      []string{"--no-cache"},
		harmless:      []string{"--quiet", "--verbose"},
	}
	containerSyntax = syntax{
		kind:         oci,
		parsePackage: parseImage,
		longNames: map[string]string{
			"-i": "--interactive", "-t": "--tty", "-d": "--detach", "-q": "--quiet", "-P": "--publish-all", "-e": "--env", "-v": "--volume",
			"-p": "--publish", "-u": "--user", "-w": "--workdir", "-l": "--label", "--net": "--network",
		},
		switches: []string{
			"--interactive", "--tty", "--detach", "--quiet", "--publish-all", "--rm", "--init", "--privileged", "--read-only",
			"--no-healthcheck", "--oom-kill-disable", "--sig-proxy", "--use-api-socket", "--replace", "--env-host",
		},
		harmless: []string{"--interactive", "--tty", "--quiet", "--rm", "--init", "--name"},
	}
)

func isOption(word string) bool { return strings.HasPrefix(word, "-") && word != "-" && word != "--" }

func (s *syntax) longName(name string) string { return cmp.Or(s.longNames[name], name) }

func (s *syntax) takesValue(name string) bool {
	if s.kind == oci {
		return !slices.Contains(s.switches, name)
	}
	return slices.Contains(s.valued, name)
}

func (s *syntax) isHarmless(o option) bool {
	return slices.Contains(s.harmless, o.name) || slices.Contains(s.harmless, o.name+"="+o.value)
}

// isUnknown is true of an option that may, for all we know, take the next word as its value.
func (s *syntax) isUnknown(o option) bool {
	hasValue := o.value != "" || strings.Contains(o.name, "=")
	return !hasValue && !s.isHarmless(o) && !slices.Contains(s.switches, o.name)
}

// leadingOptions returns the options that words begin with, and the words after them.
func (s *syntax) leadingOptions(words []string) (options []option, rest []string) {
	for len(words) > 0 && isOption(words[0]) {
		word := words[0]
		words = words[1:]
		// A container engine takes -it for two options, and -eNAME for one with its value.
		for s.kind == oci && word[1] != '-' && len(word) > 2 && word[2] != '=' {
			if s.takesValue(s.longName(word[:2])) {
				word = word[:2] + "=" + word[2:]
			} else {
				options = append(options, option{name: s.longName(word[:2])})
				word = "-" + word[2:]
			}
		}
		name, value, hasValue := strings.Cut(word, "=")
		name = s.longName(name)
		if !hasValue && s.takesValue(name) && len(words) > 0 {
			value, words = words[0], words[1:]
		}
		// To npm, --yes=x is --yes and then the package x.
		if hasValue && !s.takesValue(name) && value != "true" {
			name, value = word, ""
		}
		options = append(options, option{name: name, value: value})
	}
	return options, words
}

// mixedOptions parts the options from the other words, up to a --.
func (s *syntax) mixedOptions(words []string) (options []option, others []string) {
	for {
		more, rest := s.leadingOptions(words)
		options = append(options, more...)
		if len(rest) == 0 {
			return options, others
		}
		if rest[0] == "--" {
			return options, append(others, rest[1:]...)
		}
		others, words = append(others, rest[0]), rest[1:]
	}
}

// spell keeps the order only among options of one name, where the last may win.
func spell(options []option, env []string) []string {
	slices.SortStableFunc(options, func(a, b option) int { return strings.Compare(a.name, b.name) })
	var spelled []string
	for _, o := range options {
		spelled = append(spelled, strings.TrimSpace(strings.Join(masked([]string{o.name, o.value}, env...), " ")))
	}
	return spelled
}
