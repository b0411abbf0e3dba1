package launch

import (
	"path"
	"slices"
	"strings"
)

// commandLine quotes as a shell does, so that no two commands share a line and none reads as a URL or a package.
func commandLine(words []string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, " \t\r\n'") || i == 0 && strings.Contains(word, ":") {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

var (
	codeExtensions = strings.Fields(".js .mjs .cjs .ts .mts .py .pyz .rb .php .pl .lua .jar .dll .csproj .go .sh .ps1 .exe")
	// interpreters run whatever their arguments name.
	interpreters = strings.Fields(`sh bash zsh dash fish cmd powershell pwsh env sudo nohup timeout nice ssh wsl xargs busybox
		node tsx ts-node deno bun bunx npm npx pnpm pnpx yarn python py pypy uv uvx pipx poetry pipenv conda mise nix fastmcp mcp
		ruby bundle perl php lua java dotnet go cargo docker podman kubectl op doppler dotenv`)
)

// programLength returns how many words say what code a command runs. The rest are the server's own arguments.
// Where that cannot be told, as in npm run start, it is all of them.
func programLength(words []string) int {
	if len(words) == 0 || !slices.Contains(interpreters, strings.TrimRight(programName(words[0]), "0123456789.")) {
		return min(len(words), 1)
	}
	for i := len(words) - 1; i > 0; i-- {
		isCodeFile := !isOption(words[i]) && slices.Contains(codeExtensions, strings.ToLower(path.Ext(words[i])))
		isOptionsValue := isOption(words[i-1]) && !slices.Contains([]string{"-jar", "-u", "-B", "-File"}, words[i-1])
		if words[i-1] == "-m" || isCodeFile && !isOptionsValue {
			return i + 1
		}
	}
	return len(words)
}

var lineWord = lazyRegexp(`'[^']*'|\S+`)

// OfLine returns what a URL or a command line runs, as a lock of version 1 spells it.
func OfLine(line string, places Places) Server {
	if isURL(line) {
		return Of(Spec{URL: line})
	}
	words := lineWord().FindAllString(line, -1)
	for i, word := range words {
		words[i] = strings.Trim(word, "'")
	}
	return Of(Spec{Command: words, Places: places})
}
