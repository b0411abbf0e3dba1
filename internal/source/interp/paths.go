package interp

import (
	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// joinPath joins the parts of a path. Unless they are kept within the first, a part that is absolute replaces it.
func (f *Frame) joinPath(at *ir.Node, parts []value.Value, staysWithin bool) value.Value {
	if len(parts) == 0 {
		return value.Anything
	}
	var texts []value.Value
	var taints value.Value
	for i, part := range parts {
		if part.Has(value.List) {
			part = f.Elements(part)
		}
		if i > 0 {
			texts = append(texts, value.TextAt("/", at))
		}
		texts = append(texts, part.Without(value.Tainted).OrAnything())
		taints = value.Join(taints, part.Taints().Retaint(func(t *taint.Taint) {
			t.Marks &^= taint.Spread | taint.InPieces | taint.Ancestor
			t.Marks |= taint.IsPath
			if i > 0 {
				placeInFolder(t, at, staysWithin)
			}
		}))
	}
	return value.Join(f.concat(at, texts...), taints)
}

// resolvePath makes a path absolute. A library's function joins its arguments first.
func (f *Frame) resolvePath(path value.Value, c *Call) value.Value {
	if c.Receiver.Has(value.External) && len(c.Args.Items) > 0 {
		path = f.joinPath(c.At, c.Args.Items, false)
	}
	return path.Marked(taint.Resolved)
}

func placeInFolder(t *taint.Taint, at *ir.Node, staysWithin bool) {
	t.Marks &^= taint.Resolved | taint.Relative
	t.Marks |= taint.Embedded | taint.InPath
	t.RuledOut |= hazard.AtStart &^ hazard.Absolute
	if staysWithin {
		t.RuledOut |= hazard.Absolute
	}
	t.AddStep(at, "is joined to a folder")
}

// parentFolder returns a folder that holds a path, or each of a list of paths.
func (f *Frame) parentFolder(v value.Value) value.Value {
	paths := value.Join(v, f.Elements(v.Only(value.List))).Taints()
	resolved := paths.Where(func(o *value.Option) bool { return o.Taint.Is(taint.Resolved) })
	others := paths.Where(func(o *value.Option) bool { return !o.Taint.Is(taint.Resolved) })
	return value.Join(resolved.Marked(taint.Ancestor), f.pieces(others, "folder")).OrAnything()
}

// contained returns what is ruled out for a path that has proved to lie within a folder.
func contained(t *taint.Taint) hazard.Set {
	switch {
	case !t.Is(taint.Resolved):
		return hazard.ForeignPath
	case t.Is(taint.CommonStart):
		return hazard.ForeignPath | hazard.DistantFolder
	}
	return hazard.Contained
}

// withoutClimbing adds that a path from a folder which has no ".." stays within that folder.
func withoutClimbing(t *taint.Taint, ruledOut hazard.Set) hazard.Set {
	if t.Is(taint.Relative) && ruledOut.Has(hazard.DotDot) {
		return ruledOut | hazard.Contained
	}
	return ruledOut
}

// joinURL resolves a reference, which names its own host if the caller wrote the start of it.
func joinURL(base, reference value.Value) value.Value {
	taints := value.Join(base.Taints(), reference.Taints().Marked(taint.Embedded))
	return value.Join(taints, value.Anything)
}
