package clients

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/internal/config/datum"
)

var tomlTable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\s*(\[\s*["']?mcp_servers|mcp_servers[\w."' -]*=)`)
})

// jsonStart tells an array from the name of a TOML table.
var jsonStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*([{/]|\[\s*[{/\]])`) })

func isJSON(text []byte) bool { return jsonStart().Match(text) }

// syntaxOf tells the syntax by the content.
func syntaxOf(text []byte) datum.Syntax {
	switch {
	case isJSON(text):
		return datum.JSONSyntax
	case tomlTable().Match(text):
		return datum.TOMLSyntax
	}
	return datum.YAMLSyntax
}

func parse(text []byte) (*datum.Node, error) {
	switch syntaxOf(text) {
	case datum.JSONSyntax:
		return datum.JSON(text)
	case datum.TOMLSyntax:
		root, err := datum.TOML(text)
		return withTOMLLines(root, string(text)), err
	}
	documents, err := datum.YAML(text)
	switch len(documents) {
	case 0:
		return &datum.Node{}, err
	case 1:
		return documents[0], err
	}
	return nil, errors.New("it holds more than one YAML document")
}

// withTOMLLines gives each server the line that first names it, since the decoder keeps neither lines nor order.
func withTOMLLines(root *datum.Node, text string) *datum.Node {
	named := regexp.MustCompile(`^\s*\[?\s*(?:mcp_servers\.)?(?:"([^"]*)"|'([^']*)'|([\w-]+))`)
	lines := map[string]int{}
	inServers := false
	for i, line := range strings.Split(text, "\n") {
		inServers = inServers || tomlTable().MatchString(line)
		if found := named.FindStringSubmatch(line); inServers && found != nil {
			name := cmp.Or(found[1:]...)
			lines[name] = cmp.Or(lines[name], i+1)
		}
	}
	servers := root.Get("mcpservers").All()
	for _, server := range servers {
		server.Line = cmp.Or(lines[server.Key], 1)
	}
	slices.SortStableFunc(servers, func(a, b *datum.Node) int { return a.Line - b.Line })
	return root
}
