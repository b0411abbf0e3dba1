package launch

import (
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/lazy"
)

var (
	codeExtensions = strings.Fields(".js .mjs .cjs .ts .mts .py .pyz .rb .php .pl .lua .jar .dll .csproj .go .sh .ps1 .exe")

	posixShells = strings.Fields("sh bash zsh dash fish")
	// joiners make one script of all their arguments.
	joiners = strings.Fields("cmd powershell pwsh ssh wsl")
	// runtimes open a script from the folder that they are started in.
	runtimes = strings.Fields("node tsx ts-node deno bun python py pypy ruby perl php lua java dotnet sh bash zsh dash")
	// starters run a command or a file that their arguments name.
	starters = strings.Fields(`env sudo nohup timeout nice xargs busybox bunx npm npx pnpm pnpx yarn uv uvx pipx poetry pipenv conda mise
		nix fastmcp mcp bundle go cargo docker podman kubectl op doppler dotenv dotenv-cli cross-env vite-node nodemon supergateway
		mcp-proxy mcpo alpine debian ubuntu`)
)

func isAmong(programs []string, word string) bool {
	return slices.Contains(programs, strings.TrimRight(programName(word), "0123456789."))
}

func isShell(word string) bool { return isAmong(posixShells, word) || isAmong(joiners, word) }

func isInterpreter(word string) bool {
	return isShell(word) || isAmong(runtimes, word) || isAmong(starters, word)
}

// codeEnds returns the places, in order, at which the words that say what code runs may end and the server's own arguments begin.
// Where that cannot be told, as in npm run start, it is their end.
func codeEnds(words []string) (ends []int) {
	if len(words) == 0 || !isInterpreter(words[0]) {
		return []int{min(len(words), 1)}
	}
	isJoined := func(word string) bool { return isAmong(joiners, word) }
	for i := 1; i < len(words); i++ {
		// A program that is itself an interpreter, as in wsl node.exe, only leads to the code.
		isCode := words[i-1] == "-m" || isScriptAt(words, i) && !isInterpreter(words[i])
		addsCode := slices.ContainsFunc(words[:i], isJoined) && syntaxIn(strings.Join(words[i+1:], "")) != "" ||
			i+1 < len(words) && path.Ext(words[i+1]) == ".go"
		if isCode && !addsCode {
			ends = append(ends, i+1)
		}
	}
	if ends == nil {
		return []int{len(words)}
	}
	return ends
}

func isScriptAt(words []string, i int) bool {
	isOptionsValue := isOption(words[i-1]) && !slices.Contains([]string{"-jar", "-u", "-B", "-File"}, words[i-1])
	return !isOption(words[i]) && !isOptionsValue && slices.Contains(codeExtensions, strings.ToLower(path.Ext(words[i])))
}

// argumentEnds is codeEnds for a program's arguments alone.
func argumentEnds(program string, arguments []string) []int {
	return shifted(codeEnds(append([]string{program}, arguments...)), -1)
}

func shifted(ends []int, by int) []int {
	for i := range ends {
		ends[i] += by
	}
	return ends
}

// anchored spells the paths of a command that runs in the workspace from that folder, where they are sure to be read from it.
func anchored(words []string) []string {
	words = slices.Clone(words)
	if len(words) > 0 && isInterpreter(words[0]) {
		script := 1 + slices.IndexFunc(words[1:], func(word string) bool { return !isOption(word) })
		// An option such as ruby -Cdir changes the folder.
		isPlain := script == 1 || script == 2 && len(words[1]) <= len("-u") || script == 2 && words[1] == "-jar"
		if !isAmong(runtimes, words[0]) || !isPlain || !isScriptAt(words, script) {
			return append([]string{fromWorkspace(words[0])}, words[1:]...)
		}
		if relativePath().MatchString(words[script]) {
			words[script] = "./" + words[script]
		}
	}
	for i, word := range words {
		words[i] = fromWorkspace(word)
	}
	return words
}

// relativePath leaves out a URL, a drive and a variable.
var relativePath = lazy.Regexp(`^\w[^:]*$`)

func fromWorkspace(text string) string {
	if text == "." || strings.HasPrefix(text, "./") {
		return workspaceName + text[1:]
	}
	return text
}

var bareHome = lazy.Regexp(`\$HOME\b`)

// withBracedHome spells $HOME as ${HOME} in a shell's script. Anywhere else, nothing is sure to expand it.
func withBracedHome(words []string) []string {
	if len(words) > 2 && isAmong(posixShells, words[0]) && isOption(words[1]) && strings.HasSuffix(words[1], "c") {
		words[2] = bareHome().ReplaceAllLiteralString(words[2], homeName)
	}
	return words
}
