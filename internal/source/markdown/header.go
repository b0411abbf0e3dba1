// Package markdown finds the header, the code and the paths in a document for an agent. An agent reads the raw text, so
// this is no CommonMark parser: a fence counts at any depth, in a quotation and in a comment.
package markdown

import (
	"strings"

	"github.com/toolfence/toolfence/internal/config/datum"
)

// Header returns a document's YAML header, or nil. Like a client, it takes what it can from one that is not valid.
func Header(text string) *datum.Node {
	lines := strings.Split(text, "\n")
	start, end := headerSpan(lines)
	if end == 0 {
		return nil
	}
	if root := parseAt(lines[start:end], start); root != nil {
		return root
	}
	root := &datum.Node{Kind: datum.Map}
	for start < end {
		next := start + 1
		for next < end && continuesMember(lines[next]) {
			next++
		}
		root.Children = append(root.Children, lenientMembers(lines[start:next], start)...)
		start = next
	}
	return root
}

// headerSpan returns the lines between the two rules.
func headerSpan(lines []string) (start, end int) {
	for i, line := range lines {
		switch trimmed := strings.TrimSpace(line); {
		case trimmed == "---" && start == 0:
			start = i + 1
		case start > 0 && trimmed == "---" && line[0] == '-':
			return start, i
		case start == 0 && trimmed != "":
			return 0, 0
		}
	}
	return 0, 0
}

func continuesMember(line string) bool { return line == "" || strings.ContainsAny(line[:1], " \t-#") }

// lenientMembers reads one member alone. What is still not valid is quoted, and failing that is taken as one text.
func lenientMembers(lines []string, offset int) []*datum.Node {
	if root := parseAt(lines, offset); root != nil {
		return root.Children
	}
	quoted := make([]string, len(lines))
	for i, line := range lines {
		quoted[i] = strings.ReplaceAll(line, "\t", "  ")
		if key, value, found := strings.Cut(quoted[i], ": "); found && !isQuotedOrBlock(strings.TrimSpace(value)) {
			quoted[i] = key + ": '" + strings.ReplaceAll(strings.TrimSpace(value), "'", "''") + "'"
		}
	}
	if root := parseAt(quoted, offset); root != nil {
		return root.Children
	}
	key, value, _ := strings.Cut(strings.Join(lines, " "), ":")
	return []*datum.Node{{Kind: datum.String, Key: strings.TrimSpace(key), Text: strings.TrimSpace(value), Line: offset + 1}}
}

func isQuotedOrBlock(value string) bool {
	return value == "" || strings.ContainsAny(value[:1], "|>") ||
		strings.ContainsAny(value[:1], `"'`) && strings.HasSuffix(value, value[:1])
}

// parseAt returns nil unless the lines are a YAML mapping.
func parseAt(lines []string, offset int) *datum.Node {
	documents, err := datum.YAML([]byte(strings.Join(lines, "\n")))
	if err != nil || len(documents) != 1 || !documents[0].Is(datum.Map) {
		return nil
	}
	moveDown(documents[0], offset)
	return documents[0]
}

func moveDown(n *datum.Node, lines int) {
	n.Line += lines
	for _, child := range n.Children {
		moveDown(child, lines)
	}
}
