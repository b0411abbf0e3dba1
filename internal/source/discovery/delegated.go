package discovery

import (
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/value"
	"github.com/toolfence/toolfence/internal/substr"
)

// noteIfDelegated sees a server being handed to a library that registers tools, or taking them from another server.
func (r *Registry) noteIfDelegated(f *interp.Frame, callee *value.Option, call *interp.Call) {
	name, first := strings.ToLower(models.LastOf(callee.Text)), call.Args.Argument(0)
	isForeign := false
	switch name {
	case "mount", "import_server":
		isForeign = strings.HasSuffix(callee.Text, "FastMCP()."+name) && first.Is(value.External) && first[0].Object == nil
	case "as_proxy", "create_proxy":
		isForeign = strings.HasPrefix(callee.Text, "fastmcp.") && !isServer(first)
	default:
		if !isServer(first) || !namesRegistration(name) {
			return
		}
		if call.Args.Argument(1).Has(value.Text) && call.Args.LastFunction() != nil {
			r.define(f, catalog.Tool, &interp.Call{At: call.At, Name: "." + name, Args: call.Args.From(1)}, false)
			return
		}
		isForeign = true
	}
	if isForeign {
		r.opaque = append(r.opaque, r.noteAttempt(f, call.At))
	}
}

func namesRegistration(name string) bool {
	verbs := []string{"register", "add", "setup", "install", "load", "attach"}
	return name == "register" || strings.Contains(name, "tool") && substr.HasAny(name, verbs)
}

func isServer(v value.Value) bool {
	o := v.First(value.External)
	return o != nil && strings.Contains(o.Text, "mcp") && (strings.HasSuffix(o.Text, "Server()") || strings.HasSuffix(o.Text, "FastMCP()"))
}
