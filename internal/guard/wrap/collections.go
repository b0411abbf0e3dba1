package wrap

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/config/datum"
)

func flowList(tokens []string) string { return "[" + strings.Join(tokens, ", ") + "]" }

// member writes a key that needs no quotes in TOML or YAML, and its value.
func (e *editor) member(key, value string) string {
	switch e.Syntax {
	case datum.JSONSyntax:
		return `"` + key + `": ` + value
	case datum.TOMLSyntax:
		return key + " = " + value
	}
	return key + ": " + value
}

// opening returns the offset of the bracket that begins a member's value.
func (e *editor) opening(n *datum.Node) int { return e.skip(e.key(n).End, ":=") }

// end returns the offset after a member's value.
func (e *editor) end(n *datum.Node) int {
	switch {
	case !n.Is(datum.List) && !n.Is(datum.Map):
		return e.value(n).End
	case len(n.Children) == 0:
		return min(e.skip(e.opening(n)+1, "")+1, len(e.Text))
	case !e.Positions[n].IsFlow:
		return e.end(n.Children[len(n.Children)-1])
	}
	return min(e.skip(e.end(n.Children[len(n.Children)-1]), ",")+1, len(e.Text))
}

// lineLead returns what begins another member's line: its indentation, and in TOML the first parts of a dotted key.
func (e *editor) lineLead(sibling *datum.Node) string {
	start := e.key(sibling).Start
	if e.Syntax == datum.YAMLSyntax {
		return e.newline(start) + strings.Repeat(" ", len(e.lead(start)))
	}
	return e.newline(start) + e.lead(start)
}

// addMember puts a member into a map, after a sibling.
func (e *editor) addMember(holder, sibling *datum.Node, member string) {
	if e.Positions[holder].IsFlow {
		e.insert(e.end(sibling), e.comma(e.key(sibling).Start)+member)
		return
	}
	e.insert(e.lineEnd(e.end(sibling)), e.lineLead(sibling)+member)
}

// addList adds a member that is a list. YAML gets a block, since a plain value may not be valid within brackets.
func (e *editor) addList(holder, sibling *datum.Node, key string, tokens []string) {
	if !e.isBlock(holder) {
		e.addMember(holder, sibling, e.member(key, flowList(tokens)))
		return
	}
	dash := e.lineLead(sibling) + "  - "
	e.addMember(holder, sibling, key+":"+dash+strings.Join(tokens, dash))
}

// removeMembers is the inverse of addMember. The map must keep some member.
func (e *editor) removeMembers(holder *datum.Node, members ...*datum.Node) {
	for _, n := range members {
		start, end := e.key(n).Start, e.end(n)
		followsKept := slices.ContainsFunc(holder.Children, func(other *datum.Node) bool {
			keys := e.Positions[other].Keys
			return !slices.Contains(members, other) && len(keys) > 0 && keys[0].Start < start
		})
		isFlow := e.Positions[holder].IsFlow
		switch before := e.skipBack(start) - 1; {
		case !isFlow && e.Syntax == datum.YAMLSyntax && !followsKept:
			e.replace(start, e.skip(end, ""), "")
		case !isFlow:
			e.replace(max(start-len(e.lineLead(n)), 0), end, "")
		case followsKept && e.isAt(before, ","):
			e.replace(before, end, "")
		default:
			e.removeWithComma(start, end)
		}
	}
}

func (e *editor) removeWithComma(start, end int) {
	e.replace(start, end, "")
	if after := e.skip(end, ""); e.isAt(after, ",") {
		e.replace(after, after+1, "")
	}
}

// insertBefore puts elements into a list, laid out like the one at the index.
func (e *editor) insertBefore(list *datum.Node, index int, tokens []string) {
	at := e.value(list.Children[index]).Start
	separator := e.comma(at)
	if e.isBlock(list) {
		separator = e.newline(at) + e.lead(at)
	}
	for _, token := range tokens {
		e.insert(at, token+separator)
	}
}

// removeElements is the inverse of insertBefore: an element must follow those from one index up to another. Comments stay.
func (e *editor) removeElements(list *datum.Node, from, to int) {
	for i := from; i < to; i++ {
		element, next := e.value(list.Children[i]), e.value(list.Children[i+1])
		switch {
		case strings.Trim(e.between(element.End, next.Start), whitespace+",-") == "":
			e.replace(element.Start, next.Start, "")
		case e.isBlock(list):
			// The comment takes the element's place behind its dash, and the next element that of the comment's dash.
			e.replace(element.Start, e.lineEnd(element.End), strings.TrimSpace(e.between(element.End, e.lineEnd(element.End))))
			e.replace(e.skipBack(next.Start)-1, e.skipBack(next.Start), " ")
		default:
			e.removeWithComma(element.Start, element.End)
		}
	}
}

// emptyMark ends the elements that were put into an empty list, which tells it from a list that addList made.
const emptyMark = " "

// fill puts elements into an empty list.
func (e *editor) fill(list *datum.Node, tokens []string) {
	e.insert(e.opening(list)+1, strings.Join(tokens, ", ")+emptyMark)
}

// empty is the inverse of both fill and addList.
func (e *editor) empty(holder, list *datum.Node) {
	first, last := e.value(list.Children[0]), e.value(list.Children[len(list.Children)-1])
	isIndented := len(e.lead(first.Start)) > len(e.lead(e.key(list).Start)+"- ")
	switch isBlock := e.isBlock(list); {
	case !isBlock && e.isAt(last.End, emptyMark):
		e.replace(first.Start, last.End+len(emptyMark), "")
	case !isBlock && e.isAt(last.End, "]"), isBlock && isIndented:
		e.removeMembers(holder, list)
	case isBlock:
		// The client has written the file again, and may need the key.
		e.replace(e.key(list).End, last.End, ": []")
	default:
		e.replace(e.opening(list), e.end(list), "[]")
	}
}
