package source

import (
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/lang/python"
	"github.com/toolfence/toolfence/internal/source/launch"
)

// loaders are the functions that load or start code which their argument names.
var loaders = []string{
	"import_module", "__import__", "run_module", "run_path", "spec_from_file_location", "require", "import(", "fork", "Worker",
	makesLoader, runsText,
}

const makesLoader, runsText = "createRequire", "exec"

// computedImports returns what a module hands to a loader, as far as that is made of constants.
func computedImports(module *ir.Module) (starts launch.Starts) {
	isMade := map[string]bool{}
	ir.Walk(module.Body.Body, func(n *ir.Node) {
		if (n.Op == ir.Declare || n.Op == ir.Assign) && len(n.Args) > 1 && calleeOf(n.Args[1]) == makesLoader {
			isMade[n.Args[0].Text] = true
		}
		callee := calleeOf(n)
		if callee == "" || n.Op == ir.Sequence || !isMade[callee] && !slices.Contains(loaders, strings.TrimRight(callee, "0123456789")) {
			return
		}
		switch isPython := module.Language == python.Language; {
		case callee == "spec_from_file_location":
			addLoaded(&starts, n.Args[len(n.Args)-1], isPython)
		case callee != runsText:
			addLoaded(&starts, n.Args[1], isPython)
		case isPython && n.Args[0].Op != ir.Member:
			addExecuted(&starts, n.Args[1])
		}
	})
	return starts
}

// calleeOf returns the last name of what is called with arguments, or nothing.
func calleeOf(n *ir.Node) string {
	if n != nil && n.Op == ir.Sequence && len(n.Args) == 1 {
		n = n.Args[0]
	}
	if n == nil || n.Op != ir.Call && n.Op != ir.New || len(n.Args) < 2 {
		return ""
	}
	return n.Args[0].Text
}

// addExecuted adds the file in exec(open("a.txt").read()), which is Python whatever it is called.
func addExecuted(starts *launch.Starts, code *ir.Node) {
	ir.Walk(code, func(n *ir.Node) {
		if callee := calleeOf(n); (callee == "open" || callee == "Path") && n.Op == ir.Call && n.Args[1].Op == ir.Text {
			starts.Programs = append(starts.Programs, launch.Program{Path: n.Args[1].Text, Runner: launch.Python})
		}
	})
}

func addLoaded(starts *launch.Starts, argument *ir.Node, isPython bool) {
	var parts []string
	ir.Walk(argument, func(part *ir.Node) {
		if part.Op == ir.Text && part.Text != "" {
			parts = append(parts, part.Text)
		}
	})
	if parts == nil {
		return
	}
	for _, name := range slices.Compact([]string{path.Join(parts...), strings.Join(parts, "")}) {
		starts.Programs = append(starts.Programs, launch.Program{Path: name})
		if isPython {
			starts.Modules = append(starts.Modules, name)
		} else {
			starts.Programs = append(starts.Programs, launch.Program{Path: name + ".js"})
		}
	}
	// What is computed within a folder may be any of its modules.
	folder := parts[0]
	if isPython {
		folder = strings.ReplaceAll(folder, ".", "/")
	}
	isWithin := len(parts) == 1 || strings.HasSuffix(folder, "/") && !strings.Contains(parts[1], "/")
	if argument.Op != ir.Text && isWithin && strings.Trim(folder, "./") != "" {
		starts.Programs = append(starts.Programs, launch.Program{Path: folder + "/*", IsExport: true})
	}
}
