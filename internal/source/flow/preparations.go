package flow

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/value"
)

// These calls ask whether a file is there, or make or list its folder, before the file is used.
var (
	existenceTests = []string{"exists", "isfile", "isdir", "is_file", "is_dir", "access", "pathExists"}
	folderMakers   = []string{"mkdir", "makedirs", "mkdirp", "ensureDir"}
	folderListers  = []string{"readdir", "opendir", "listdir", "scandir", "iterdir"}
)

func isOneOf(calls []string, name string) bool {
	return slices.Contains(calls, strings.TrimSuffix(models.LastOf(name), "Sync"))
}

func isPreparatory(name string) bool {
	return isOneOf(existenceTests, name) || isOneOf(folderMakers, name)
}

// dropPreparations forgets the flows to calls that prepared for this use of a path, earlier in the same function. If the
// use is exposed, its own flow tells of the one flaw. If it is guarded, a test for the file was part of that guard.
func (a *analysis) dropPreparations(f *interp.Frame, path value.Value, exposed []exposure, at *ir.Node) {
	if f.Scope.Code == nil || f.Scope.Code.At == nil {
		return
	}
	for key, flow := range a.flows {
		isEarlier := key.module == at.Module && f.Scope.Code.At.Line <= key.line && key.line <= at.Line
		if !isEarlier || key.weakness != catalog.PathTraversal {
			continue
		}
		isUsed := slices.ContainsFunc(path, func(o value.Option) bool { return o.Taint != nil && describe(o.Taint.Input) == flow.Input })
		isReported := slices.ContainsFunc(exposed, func(e exposure) bool {
			return describe(e.taint.Input) == flow.Input && !e.gap.IsNarrow
		})
		if isUsed && isOneOf(existenceTests, flow.Call) || isReported && isOneOf(folderMakers, flow.Call) {
			delete(a.flows, key)
		}
	}
}
