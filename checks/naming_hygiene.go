package checks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/report"
)

var namingHygiene = check{
	id:        "naming-hygiene",
	summary:   "Duplicate, generic or malformed tool names",
	doc:       "A well-formed name is 1 to 128 ASCII letters, digits, dots, hyphens and underscores.",
	rules:     []*report.Rule{&duplicateName, &genericName, &malformedName},
	onCatalog: checkNames,
}

var (
	duplicateName = report.Rule{
		ID:       "naming-hygiene/duplicate",
		Severity: report.Medium,
		Title:    "Name is used twice",
		Why:      "The definition that you review may not be the one that your client keeps.",
		Remedy:   "Have each tool given a name of its own.",
		Tags:     []string{"CWE-694", "MCP03"},
	}
	genericName = report.Rule{
		ID:       "naming-hygiene/generic",
		Severity: report.Low,
		Title:    "Name is generic",
		Why:      "It can collide with another server's tool, and draw calls that were meant for that one.",
		Remedy:   "Have the name say what the tool acts on, as search_issues does.",
	}
	malformedName = report.Rule{
		ID:       "naming-hygiene/malformed",
		Severity: report.Low,
		Title:    "Name is malformed",
		Why:      "Clients drop or rewrite names outside the specification's form.",
		Remedy:   "Have it use 1 to 128 letters, digits, dots, hyphens or underscores.",
	}
)

var genericNames = []string{
	"run", "exec", "execute", "call", "do", "get", "set", "list", "read", "write", "query", "search", "fetch", "send", "create",
	"update", "delete", "tool", "action", "function", "command", "process", "handle", "handler", "helper", "util", "main",
	"test", "data", "request", "invoke",
}

func checkNames(p *pass) {
	const longest = 128
	uses := map[string]int{}
	for _, t := range p.tools {
		uses[t.Name]++
	}
	for _, t := range p.tools {
		count, name := uses[t.Name], t.Value.Get("name")
		if count == 0 || p.isUnknown(t, catalog.NamePart) {
			continue
		}
		uses[t.Name] = 0
		if count > 1 && t.Name != "" {
			detail := fmt.Sprintf("%d tools have this name. %s", count, duplicateName.Why)
			p.add(&duplicateName, finding{item: t.Item, field: name, detail: detail})
		}
		if t.Name == "" || len(t.Name) > longest || strings.ContainsFunc(t.Name, isForeignToNames) {
			p.add(&malformedName, finding{item: t.Item, field: name})
		} else if slices.Contains(genericNames, strings.ToLower(t.Name)) {
			p.add(&genericName, finding{item: t.Item, field: name})
		}
	}
}

func isForeignToNames(r rune) bool {
	return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-", r)
}
