package source

import (
	"fmt"
	"strings"

	"github.com/toolfence/toolfence/internal/source/tree"
	"github.com/toolfence/toolfence/internal/substr"
)

// LanguageError reports a server in a language that is not read.
type LanguageError struct{ Language string }

func (e *LanguageError) Error() string {
	return fmt.Sprintf("its server is written in %s, and only Python, TypeScript and JavaScript are read", e.Language)
}

var sdkNames = []string{"modelcontextprotocol", "mcp-go", "use rmcp", `"tools/list"`, "springframework.ai.mcp", "mcp::server"}

// markForeignServers gives a fault to each file in another language that uses an MCP SDK.
func (p *project) markForeignServers() {
	for _, f := range p.files {
		// A file with a fault may be a named pipe, which must not be opened.
		if f.Role != tree.ForeignCode || f.IsSkipped || f.Fault != "" || f.Skill != "" || p.isOutOfTime() {
			continue
		}
		text, _ := p.tree.Read(f.File, maxFileBytes) // what cannot be read shows no SDK
		lower := strings.ToLower(string(text))
		if substr.HasAny(lower, sdkNames) {
			f.Fault = "it uses an MCP SDK, and " + f.ForeignLanguage() + " is not read"
		}
	}
}

// foreignLanguage names the language of the server, if that is one that is not read. Where a server was found, only
// the files with a fault count against it, and they must outweigh the code that was read. A tree with an agent's set-up
// need not hold a server, so there too only those files count.
func (p *project) foreignLanguage(hasServer bool) (largest string) {
	var ownSize int64
	mustBeServer := !hasServer && !p.hasSetup()
	sizes := map[string]int64{}
	for _, f := range p.files {
		switch {
		case f.IsSkipped, f.Skill != "" && f.Role == tree.ForeignCode:
		case f.Role == tree.Code:
			ownSize += f.Size
		case f.Role == tree.ForeignCode && (mustBeServer || f.Fault != ""):
			language := f.ForeignLanguage()
			sizes[language] += f.Size + 1 // an empty file counts too
			if sizes[language] > sizes[largest] {
				largest = language
			}
		}
	}
	if hasServer && sizes[largest] < ownSize {
		return ""
	}
	return largest
}
