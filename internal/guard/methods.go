package guard

import (
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/wire"
)

const (
	methodInitialize   = "initialize"
	methodDiscover     = "server/discover"
	methodCallTool     = "tools/call"
	methodGetPrompt    = "prompts/get"
	methodReadResource = "resources/read"
	methodSubscribe    = "resources/subscribe"
	methodComplete     = "completion/complete"
	methodListen       = "subscriptions/listen"
	methodPing         = "ping"
	methodCancelled    = "notifications/cancelled"

	revisionKey = "io.modelcontextprotocol/protocolVersion"
)

var listMethods = map[catalog.Kind]string{
	catalog.Tool:     "tools/list",
	catalog.Prompt:   "prompts/list",
	catalog.Resource: "resources/list",
	catalog.Template: "resources/templates/list",
}

var changeNotices = map[string][]catalog.Kind{
	"notifications/tools/list_changed":     {catalog.Tool},
	"notifications/prompts/list_changed":   {catalog.Prompt},
	"notifications/resources/list_changed": {catalog.Resource, catalog.Template},
}

// methodOf spells a method as the most lenient server would read it.
func methodOf(m *wire.Message) string { return strings.ToLower(strings.TrimSpace(m.Method)) }

func kindListedBy(method string) (kind catalog.Kind, isList bool) {
	if strings.HasSuffix(method, "/list") {
		for kind, listMethod := range listMethods {
			if method == listMethod {
				return kind, true
			}
		}
	}
	return "", false
}

// returnsContent is true of the methods whose results reach the model.
func returnsContent(method string) bool {
	return method == methodCallTool || method == methodGetPrompt || method == methodReadResource || isTaskMethod(method)
}

func isTaskMethod(method string) bool {
	return strings.HasPrefix(strings.TrimPrefix(method, "notifications/"), "tasks")
}

// use is the item that a request is about. Its kind is "" if there is none.
type use struct {
	kind catalog.Kind
	name string
}

func useOf(m *wire.Message, method string) use {
	switch method {
	case methodCallTool:
		return use{kind: catalog.Tool, name: wire.Text(m.Get("name"))}
	case methodGetPrompt:
		return use{kind: catalog.Prompt, name: wire.Text(m.Get("name"))}
	case methodReadResource, methodSubscribe:
		return use{kind: catalog.Resource, name: wire.Text(m.Get("uri"))}
	case methodComplete:
		reference, _ := catalog.Parse(m.Get("ref")) // without one, it names no prompt
		if reference.Get("type").Text() == "ref/prompt" {
			return use{kind: catalog.Prompt, name: reference.Get("name").Text()}
		}
		return use{kind: catalog.Template, name: reference.Get("uri").Text()}
	}
	return use{}
}
