package interp

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// Input that has been parsed is guarded by tests of its syntax tree.

// hasNodeType tests a node of the input's syntax tree, and returns nil for any other value. Code that goes on only with
// the nodes of a long list allows just those. Code that goes on without some nodes has a list of what is forbidden.
func (f *Frame) hasNodeType(node, types value.Value) value.Value {
	const shortestAllowList = 4
	if proved := ofEachStatement(node); proved != nil {
		return value.Verdict(proved, nil)
	}
	if !slices.ContainsFunc(node, func(o value.Option) bool { return o.IsMarked(taint.SyntaxTree) }) {
		return nil
	}
	listed := value.Join(types.Only(value.External), f.Elements(types.Only(value.List)))
	if slices.ContainsFunc(listed, func(o value.Option) bool { return strings.HasPrefix(models.LastOf(o.Text), "Import") }) {
		return value.Verdict(nil, ofWhole(node, hazard.CodeWords))
	}
	if len(listed) >= shortestAllowList {
		return value.Verdict(ofWhole(node, hazard.CodeSyntax), nil)
	}
	if slices.ContainsFunc(listed, func(o value.Option) bool { return o.Text == "ast.Name" || o.Text == "ast.Attribute" }) {
		screened := ofWhole(node, hazard.CodeWords) // code picks out these nodes to look at their names
		return value.Verdict(screened, screened)
	}
	return value.Verdict(nil, nil)
}

// ofEachStatement returns what holds once a parsed statement has proved to be of a listed kind. The first says nothing of the rest.
func ofEachStatement(v value.Value) *taint.Facts {
	return ofWhole(v.Where(func(o *value.Option) bool {
		if !o.IsMarked(taint.Statements) {
			return false
		}
		for in := o.Taint.Input; in.IsPiece; in = in.Parent {
			if in.Name == "0" {
				return false
			}
		}
		return true
	}), hazard.OtherStatement)
}
