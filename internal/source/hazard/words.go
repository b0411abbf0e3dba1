package hazard

import (
	"slices"
	"strings"
)

// wordProbe holds attacks of one language that a list of forbidden words is likely to name.
type wordProbe struct {
	hazard Set
	// words are forbidden by themselves, and samples use them.
	words, samples []string
}

var wordProbes = []wordProbe{
	{
		CodeWords,
		[]string{"import", "__import__", "eval", "exec", "require", "subprocess", "child_process"},
		[]string{
			"import os", "__import__('os').system(q)", "eval(exec(open(os.system(subprocess.q))))",
			"require('child_process')", "process.env",
		},
	},
	{ShellWords, []string{"rm", "sudo", "mkfs", "shutdown"}, []string{"rm -rf /", "sudo mkfs.q", "shutdown"}},
	{SQLWords, []string{"drop", "delete", "truncate"}, []string{"drop table q", "delete from q", "q; drop table q"}},
}

// refusedWords returns the languages of which a test catches some attack by its words, and not by its punctuation.
func refusedWords(catches func(sample string) bool) (s Set) {
	isCaught := func(sample string) bool {
		isSeen := catches(sample) || catches(strings.ToUpper(sample))
		return isSeen && !catches(withoutWords(sample, 'q')) && !catches(withoutWords(sample, 'Q'))
	}
	for _, p := range wordProbes {
		if slices.ContainsFunc(p.samples, isCaught) {
			s |= p.hazard
		}
	}
	return s
}

func withoutWords(sample string, filler rune) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || 'a' <= r && r <= 'z' {
			return filler
		}
		return r
	}, sample)
}

func unequalWord(constant string) (s Set) {
	for _, p := range wordProbes {
		if slices.Contains(p.words, constant) {
			s |= p.hazard
		}
	}
	return s
}

// systemFolders are those that a list of forbidden folders is likely to name.
var systemFolders = []string{"/etc", "/proc", "/root", ".ssh"}

// refusedFolders tells a test that catches a path by the name of its folder.
func refusedFolders(catches func(sample string) bool) Set {
	for _, sample := range []string{"/etc/q", "/proc/q", "/root/q", "/q/.ssh/q"} {
		if catches(sample) && !catches(withoutWords(sample, 'q')) {
			return SystemFolder
		}
	}
	return 0
}

func unequalFolder(constant string) Set {
	if slices.Contains(systemFolders, strings.TrimSuffix(constant, "/")) {
		return SystemFolder
	}
	return 0
}
