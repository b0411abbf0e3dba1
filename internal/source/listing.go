package source

import (
	"cmp"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/discovery"
)

var errLargeListing = &catalog.LimitError{Limit: "32 MiB of definitions"}

// withinLimit measures the items before they are written out, since they may share their parts. If they are past the
// limit, it keeps only as many as are quick to judge.
func withinLimit(items []discovery.Item) ([]discovery.Item, error) {
	const maxBytes, keptBytes = 32 << 20, 1 << 20
	left, kept := maxBytes, 0
	for _, item := range items {
		if left = bytesLeft(left, item.Definition); left < 0 {
			return items[:kept], errLargeListing
		}
		if maxBytes-left <= keptBytes {
			kept++
		}
	}
	return items, nil
}

// bytesLeft takes a node's size as JSON from a number of bytes, and stops below zero.
func bytesLeft(left int, n *datum.Node) int {
	const punctuation = len(`"":"",`)
	left -= len(n.Key) + len(n.Text) + punctuation
	for i := 0; i < len(n.Children) && left >= 0; i++ {
		left = bytesLeft(left, n.Children[i])
	}
	return left
}

func listingOf(info *datum.Node, items []discovery.Item) *datum.Node {
	listing := cmp.Or(info, &datum.Node{Kind: datum.Map})
	for _, kind := range catalog.Lists() {
		list := &datum.Node{Kind: datum.List}
		for _, item := range items {
			if item.Kind == kind {
				list.Children = append(list.Children, item.Definition)
			}
		}
		listing.Set(kind.ListKey(), list)
	}
	return listing
}

// appendJSON keeps the order of members, and any that are repeated.
func appendJSON(out []byte, n *datum.Node) []byte {
	switch {
	case n.Kind == datum.Null:
		return append(out, "null"...)
	case n.Kind == datum.Literal && jsontext.Value(n.Text).IsValid():
		return append(out, n.Text...)
	case n.Kind == datum.String, n.Kind == datum.Literal:
		return appendString(out, n.Text)
	}
	opening, closing := byte('['), byte(']')
	if n.Kind == datum.Map {
		opening, closing = '{', '}'
	}
	out = append(out, opening)
	for i, child := range n.Children {
		if i > 0 {
			out = append(out, ',')
		}
		if n.Kind == datum.Map {
			out = append(appendString(out, child.Key), ':')
		}
		out = appendJSON(out, child)
	}
	return append(out, closing)
}

func appendString(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // invalid UTF-8 is replaced, which is what is wanted
	return out
}
