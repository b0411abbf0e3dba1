package checks

import (
	"path"
	"slices"
	"strings"
)

// commandWords is a configured command, cut at every space so that a shell's script is read too.
type commandWords []string

// indexOfProgram returns where one of the programs is named, by any path, or -1.
func (words commandWords) indexOfProgram(names ...string) int {
	return slices.IndexFunc(words, func(word string) bool {
		program := path.Base(strings.ReplaceAll(strings.ToLower(word), `\`, "/"))
		program = strings.TrimSuffix(strings.TrimSuffix(program, ".cmd"), ".exe")
		return slices.Contains(names, program)
	})
}

// endOfRunner returns the index of the last word of a package runner, such as npx or npm exec, or -1.
func (words commandWords) endOfRunner() int {
	at := words.indexOfProgram("npm", "uv", "bun")
	if at >= 0 && at+1 < len(words) && slices.Contains([]string{"exec", "x", "tool"}, words[at+1]) {
		return at + 1
	}
	return words.indexOfProgram("npx", "bunx", "uvx", "pipx", "dlx", "pnpx")
}

var runnerOptionsWithValue = []string{"--python", "--with", "--index-url", "--index", "--registry", "--directory"}

// packageName returns the package that a runner starts, or "".
func (words commandWords) packageName() string {
	runner := words.endOfRunner()
	if runner < 0 {
		return ""
	}
	isUV := words.indexOfProgram("uvx", "uv") >= 0
	for i := runner + 1; i < len(words); i++ {
		word := words[i]
		flag, value, _ := strings.Cut(word, "=")
		switch {
		case value != "" && (flag == "--from" || flag == "--package"):
			return value
		case slices.Contains(runnerOptionsWithValue, word), isUV && word == "-p":
			i++
		case !strings.HasPrefix(word, "-") && word != "run":
			return word
		}
	}
	return ""
}

var containerSwitches = []string{"--rm", "--init", "--interactive", "--tty", "--detach", "--privileged", "--read-only", "--quiet"}

// image takes every option of docker run to have a value, but for the few that have none.
func (words commandWords) image() (image string, runsContainer bool) {
	engine := words.indexOfProgram("docker", "podman")
	if engine < 0 || !slices.Contains(words[engine:], "run") {
		return "", false
	}
	for i := slices.Index(words, "run") + 1; i < len(words); i++ {
		word := words[i]
		if !strings.HasPrefix(word, "-") {
			return word, true
		}
		isSwitch := strings.Trim(word, "-itdqP") == "" || slices.Contains(containerSwitches, word)
		if !isSwitch && !strings.Contains(word, "=") {
			i++
		}
	}
	return "", true
}

func hasFixedTag(image string) bool {
	_, tag, _ := strings.Cut(path.Base(image), ":")
	return tag != "" && tag != "latest"
}
