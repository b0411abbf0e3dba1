package source

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/tree"
	"github.com/toolfence/toolfence/internal/substr"
)

// ServerError reports code of the server's own that could not be read.
type ServerError struct {
	File, Fault string
	// Others counts further such files.
	Others int
}

func (e *ServerError) Error() string {
	message := e.File + " is part of the server, and " + e.Fault
	if e.Others > 0 {
		message += fmt.Sprintf("; %d more of its files could not be read either", e.Others)
	}
	return message
}

// registrationSigns are narrower than serverSigns, which a client or a comment has too.
var registrationSigns = []string{
	"mcp.server", "fastmcp(", "mcpserver(", "sdk/server", "modelcontextprotocol/server", "mcp-framework", "@mcp.",
	".tool(", "registertool(", "addtool(", "add_tool(", "registerprompt(", "registerresource(", "setrequesthandler(",
}

func mayRegisterTools(text string) bool {
	text = strings.ToLower(text)
	return substr.HasAny(text, registrationSigns) || strings.Contains(text, "tools/list") && strings.Contains(text, "inputschema")
}

// loadServer is load, which goes on until all of the server's own code is known: what is started, what may register tools,
// and what those import. It returns the new modules.
func (p *project) loadServer() (modules []*ir.Module) {
	for examined := -1; examined != 0 && !p.isOutOfTime(); {
		modules = append(modules, p.load()...)
		examined = 0
		for _, f := range slices.Clone(p.files) {
			if f.Role == tree.Code && !f.IsSkipped && !f.isExamined && (f.isLoaded || f.Fault != "") {
				f.isExamined = true
				examined++
				if f.isOwn || f.Skill == "" && !tree.IsAside(f.Path) && p.mayBeServer(f) {
					p.own(f)
				}
			}
		}
	}
	return modules
}

// own marks a file and what it imports as the server's. One that was too large for other code is tried again.
func (p *project) own(first *file) {
	for waiting := []*file{first}; len(waiting) > 0; waiting = waiting[1:] {
		f := waiting[0]
		if f.Skill != "" {
			continue
		}
		if !f.isOwn && f.Role == tree.Code && f.Fault != "" && f.Size > maxFileBytes {
			f.Fault, f.isLoaded, f.isExamined = "", false, false
		}
		f.isOwn = true
		f.include()
		if f.module != nil && !f.hasOwnImports {
			f.hasOwnImports = true
			waiting = append(waiting, p.importsOf(f)...)
		}
	}
}

var serverNames = []string{"server", "mcp_server", "mcp-server", "main", "__main__", "index", "app", "tools"}

// mayBeServer goes by the name of a file that cannot even be opened.
func (p *project) mayBeServer(f *file) bool {
	name := f.LowerName()
	switch {
	case name == "__main__.py":
		return true
	case f.text != "":
		return mayRegisterTools(f.text)
	case f.Fault == "":
		return false
	case f.Size > maxFileBytes:
		return p.mayRegisterToolsAnywhere(f)
	}
	return slices.Contains(serverNames, withoutExtension(name)) || path.Base(path.Dir(f.Path)) == "tools"
}

// mayRegisterToolsAnywhere searches a file that is too large to hold. What it cannot search to the end may.
func (p *project) mayRegisterToolsAnywhere(f *file) bool {
	const overlap = 64
	handle, err := p.tree.Open(f.File)
	if err != nil {
		return true
	}
	defer func() { _ = handle.Close() }()
	buffer := make([]byte, overlap+maxFileBytes)
	for !p.isOutOfTime() && f.Size <= maxCodeBytes {
		length, err := io.ReadFull(handle, buffer[overlap:])
		if isFound := mayRegisterTools(string(buffer[:overlap+length])); isFound || err != nil {
			return isFound
		}
		copy(buffer, buffer[maxFileBytes:])
	}
	return true
}

// unreadServer fails a scan that could not read the server's own code. Where no server was found, any code may be that.
func (p *project) unreadServer(c *catalog.Catalog, hasServer bool) error {
	mayBeAny := !hasServer && len(c.Items) == 0 && !p.hasSetup()
	stops := map[string]catalog.Gap{}
	for _, gap := range slices.Backward(p.cutShort) {
		stops[gap.File] = gap
	}
	var unread *ServerError
	for _, f := range p.files {
		fault := f.Fault
		// A module that was not run to its end may have more to register. A handler that was not has only flows to hide.
		stop, isCut := stops[f.Path]
		if isCut && fault == "" && (stop.Line == 1 || len(c.Items) == 0 && mayRegisterTools(f.text)) {
			fault = fmt.Sprintf("its analysis stopped in the code from line %d, which may register tools", stop.Line)
		}
		isSuspect := mayBeAny && f.Role == tree.Code && f.Skill == "" && (!tree.IsAside(f.Path) || mayRegisterTools(f.text))
		switch {
		case fault == "", f.IsSkipped, !f.isOwn && !isSuspect:
		case unread == nil:
			unread = &ServerError{File: p.shown(f.Path), Fault: fault}
		default:
			unread.Others++
		}
	}
	if unread == nil {
		return nil
	}
	return unread
}
