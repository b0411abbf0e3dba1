package source

import (
	"encoding/binary"
	"hash/maphash"
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/tree"
)

// include stops skipping a file.
func (f *file) include() {
	f.isBuilt = f.isBuilt || f.IsSkipped && tree.IsOutput(f.Path)
	f.IsSkipped = false
}

// builtFrom returns the files that a compiler may have made a path in its output from.
func (p *project) builtFrom(name string) (sources []*file) {
	above, within, isOutput := tree.CutOutput(name)
	if !isOutput {
		return nil
	}
	stem := withoutExtension(within)
	_, inner, _ := strings.Cut(stem, "/") // as in dist/esm and build/lib
	for _, candidate := range []string{path.Join("src", stem), stem, path.Join("src", inner), inner} {
		for _, extension := range []string{".ts", ".tsx", ".mts", ".cts", path.Ext(name)} {
			if f := p.byPath[path.Join(above, candidate)+extension]; f != nil && f.Role == tree.Code && !tree.IsOutput(f.Path) {
				sources = append(sources, f)
			}
		}
		if sources != nil {
			break
		}
	}
	return sources
}

func withoutExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// withoutCopies leaves out the build output if all of it says what its source says. Else the source comes first, so that
// its definitions are the ones that are shown.
func (p *project) withoutCopies(modules []*ir.Module) []*ir.Module {
	var written, built []*ir.Module
	for _, module := range modules {
		if p.byPath[module.Path].isBuilt {
			built = append(built, module)
		} else {
			written = append(written, module)
		}
	}
	seed := maphash.MakeSeed()
	differs := func(module *ir.Module) bool {
		ofBuild := fingerprint(seed, module)
		return !slices.ContainsFunc(p.builtFrom(module.Path), func(f *file) bool {
			return f.module != nil && !f.IsSkipped && fingerprint(seed, f.module) == ofBuild
		})
	}
	if slices.ContainsFunc(built, differs) {
		return append(written, built...)
	}
	return written
}

// fingerprint is the same for modules that differ only in layout, comments and types.
func fingerprint(seed maphash.Seed, module *ir.Module) uint64 {
	var h maphash.Hash
	h.SetSeed(seed)
	var buffer []byte
	add := func(text string, kind, count int) {
		buffer = binary.AppendUvarint(binary.AppendUvarint(append(buffer[:0], byte(kind)), uint64(count)), uint64(len(text)))
		_, _ = h.Write(append(buffer, text...)) // it never fails
	}
	ir.Walk(module.Body.Body, func(n *ir.Node) {
		add(n.Text, int(n.Op), len(n.Args))
		if n.Func == nil {
			return
		}
		add(n.Func.Name, int(n.Func.Binding), len(n.Func.Params))
		if n.Func.Doc != nil {
			add(n.Func.Doc.Text, 0, 0)
		}
		for _, param := range n.Func.Params {
			add(param.Name, int(param.Kind), 0)
			ir.Walk(param.Type, func(n *ir.Node) { add(n.Text, int(n.Op), len(n.Args)) })
		}
	})
	return h.Sum64()
}

// dropRepeats leaves out what was found in build output and in the source as well. Paths must not yet be those that are shown.
func (p *project) dropRepeats(source *catalog.Source) {
	source.Flows = withoutRepeats(p, source.Flows, func(f catalog.Flow) (string, flowKey) {
		return f.Steps[len(f.Steps)-1].File, flowKey{f.Weakness, f.Name, strings.Join(f.Others, " "), f.Call, f.ByDesign, f.Unsure}
	})
	source.Effects = withoutRepeats(p, source.Effects, func(e catalog.Effect) (string, catalog.Effect) {
		return e.File, catalog.Effect{Tool: e.Tool, Action: e.Action, Program: e.Program}
	})
}

type flowKey struct {
	weakness           catalog.Weakness
	name, others, call string
	byDesign, unsure   bool
}

// withoutRepeats lets each thing in the source stand for one like it in the build, so that one more there is still reported.
func withoutRepeats[T any, Key comparable](p *project, all []T, describe func(T) (file string, key Key)) []T {
	// What the source imports from a folder such as vendor repeats nothing.
	if !slices.ContainsFunc(p.files, func(f *file) bool { return f.isBuilt && (f.isStarted || p.builtFrom(f.Path) != nil) }) {
		return all
	}
	isBuilt := func(name string) bool { return p.byPath[name] != nil && p.byPath[name].isBuilt }
	inSource := map[Key]int{}
	for _, found := range all {
		if name, key := describe(found); !isBuilt(name) {
			inSource[key]++
		}
	}
	return slices.DeleteFunc(all, func(found T) bool {
		name, key := describe(found)
		if !isBuilt(name) || inSource[key] == 0 {
			return false
		}
		inSource[key]--
		return true
	})
}
