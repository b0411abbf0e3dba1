package interp

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
	"github.com/toolfence/toolfence/internal/substr"
)

// joinPath joins the parts of a path. Unless they are kept within the first, a part that is absolute replaces it.
func (f *Frame) joinPath(at *ir.Node, parts []value.Value, staysWithin bool) value.Value {
	if len(parts) == 0 {
		return value.Anything
	}
	var texts []value.Value
	var taints value.Value
	hasOwnName := f.isOwnName(parts[len(parts)-1])
	for i, part := range parts {
		if part.Has(value.List) {
			part = f.Elements(part)
		}
		if part.Has(value.Record) {
			part = part.Without(value.Record).OrAnything() // such as an error that was returned in the path's place
		}
		if i > 0 {
			texts = append(texts, value.TextAt("/", at))
		}
		texts = append(texts, part.Without(value.Tainted).OrAnything())
		taints = value.Join(taints, part.Taints().Retaint(func(t *taint.Taint) {
			t.Marks &^= taint.Spread | taint.InPieces | taint.Ancestor
			t.Marks |= taint.IsPath
			if i < len(parts)-1 {
				placeBeforeName(t, hasOwnName)
			}
			if i == 0 {
				return
			}
			wasWhole := !t.Is(taint.Embedded)
			placeInFolder(t, at, staysWithin)
			if wasWhole && (i == 1 && isWorkingFolder(parts[0]) || isChosenBy(parts[0], t.Input)) {
				t.Marks &^= taint.Embedded
			}
			if isScratchFolder(parts[0]) {
				t.Marks |= taint.InScratch
			}
		}))
	}
	if len(parts) == 1 && isWorkingFolder(parts[0]) {
		return parts[0]
	}
	return value.Join(f.concat(at, texts...), taints)
}

// isOwnName reports whether the server wrote a name, or has found it in its records.
func (f *Frame) isOwnName(name value.Value) bool {
	return name.Has(value.Text) && !slices.ContainsFunc(name, func(o value.Option) bool {
		return o.Kind == value.Unknown || o.Taint != nil && !o.Taint.Under(f.facts).RuledOut.Has(hazard.Unrecorded)
	})
}

func placeBeforeName(t *taint.Taint, isOwn bool) {
	t.Marks &^= taint.BeforeOwnName
	if isOwn {
		t.Marks |= taint.BeforeOwnName
	}
}

// isUnforeseeable tells the time or a random value, which makes a file's name the server's own.
func isUnforeseeable(part value.Value) bool {
	return part.Is(value.External) && substr.HasAny(strings.ToLower(part[0].Text), []string{".now()", "time.time", "uuid", "random"})
}

// endsWithOwnName reports whether the parts that follow an input, which spell a text, leave it no say in a file's name.
func endsWithOwnName(parts []value.Value, text string) bool {
	if slices.ContainsFunc(parts, value.Value.IsTainted) {
		return false
	}
	slash := strings.LastIndexByte(text, '/')
	return slash >= 0 && strings.Trim(text[slash+1:], hazard.Hole) != "" || slices.ContainsFunc(parts, isUnforeseeable)
}

var (
	workingFolders = []string{"cwd()", "getcwd()", "home()", "homedir()"}
	// homeVariables are the only environment variables that are taken to be set. They hold homeFolder.
	homeVariables = []string{"HOME", "USERPROFILE"}
	homeFolder    = value.Value{{Kind: value.External, Text: "os.homedir()", Truth: value.Yes}}
)

// isWorkingFolder reports whether a folder is the working one or home. To start a path there confines nothing.
func isWorkingFolder(folder value.Value) bool {
	isOne := func(o value.Option) bool {
		return o.Kind == value.External && slices.Contains(workingFolders, models.LastOf(strings.TrimSuffix(o.Text, ".resolve()"))) ||
			o.IsConstant() && (o.Text == "." || o.Text == "~")
	}
	isAnother := func(o value.Option) bool {
		mayNameFolder := o.Kind == value.External || o.Kind == value.Text && o.Text != "" || o.Kind == value.Nothing && o.IsDefault
		return mayNameFolder && !isOne(o)
	}
	return slices.ContainsFunc(folder, isOne) && !slices.ContainsFunc(folder, isAnother)
}

// isChosenBy reports whether an input is the whole of a folder.
func isChosenBy(folder value.Value, in *taint.Input) bool {
	return slices.ContainsFunc(folder, func(o value.Option) bool {
		return o.Taint != nil && o.Taint.Input == in && !o.Taint.Is(taint.Embedded)
	})
}

func isScratchFolder(folder value.Value) bool {
	o := folder.First(value.External)
	return o != nil && (strings.Contains(o.Text, ".mkdtemp") || strings.Contains(o.Text, ".TemporaryDirectory"))
}

// resolvePath makes a path absolute. A library's function joins its arguments first.
func (f *Frame) resolvePath(path value.Value, c *Call) value.Value {
	if c.Receiver.Has(value.External) && len(c.Args.Items) > 0 {
		path = f.joinPath(c.At, c.Args.Items, false)
	}
	return normalisedAtRoot(path).Marked(taint.Resolved)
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

// unlistedFolder returns what holds for a path that lies outside some folders.
func unlistedFolder(path, folders value.Value) *taint.Facts {
	var ruledOut hazard.Set
	for _, folder := range folders.Literals() {
		ruledOut |= hazard.Unequal(folder) & hazard.SystemFolder
	}
	return rulesOut(path, ruledOut)
}

// normalisedAtRoot knows that no ".." is left in a path that is normalised after a slash was put before it.
func normalisedAtRoot(path value.Value) value.Value {
	texts := path.Only(value.Text)
	isOther := func(o value.Option) bool { return o.Text != "/"+hazard.Hole && o.Text != "//"+hazard.Hole }
	if texts == nil || slices.ContainsFunc(texts, isOther) {
		return path
	}
	return path.Retaint(func(t *taint.Taint) {
		if t.Is(taint.Embedded) {
			t.RuledOut = t.RuledOut&^hazard.Absolute | hazard.DotDot
		}
	})
}
