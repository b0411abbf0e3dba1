package transport

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolfence/toolfence/catalog"
)

const (
	methodListRoots = "roots/list"
	methodElicit    = "elicitation/create"
	methodSample    = "sampling/createMessage"
)

// capabilitiesIn returns what common clients declare in a revision, since servers list some tools only to such clients.
// Each older revision gets less, since a strict server may refuse what it does not know.
func capabilitiesIn(revision string) jsontext.Value {
	const (
		oldest = `"roots":{"listChanged":true},"sampling":{}`
		apps   = `"extensions":{"io.modelcontextprotocol/ui":{"mimeTypes":["text/html;profile=mcp-app"]}}`
	)
	switch {
	case revision >= lastSessionRevision:
		return jsontext.Value(`{` + oldest + `,"elicitation":{"form":{},"url":{}},` + apps + `}`)
	case revision >= "2025-06-18":
		return jsontext.Value(`{` + oldest + `,"elicitation":{},` + apps + `}`)
	}
	return jsontext.Value(`{` + oldest + `}`)
}

// politeResults give a server nothing. Sampling has no result that declines.
var politeResults = map[string]string{
	methodPing:      `{}`,
	methodListRoots: `{"roots":[]}`,
	methodElicit:    `{"action":"decline"}`,
}

// answer declines a server's request, as a user who was asked would.
func answer(ctx context.Context, conn mcp.Connection, request *jsonrpc.Request) {
	const codeUserRejected = -1
	if !request.IsCall() {
		return
	}
	response := &jsonrpc.Response{ID: request.ID}
	result, hasResult := politeResults[request.Method]
	switch {
	case hasResult:
		response.Result = []byte(result)
	case request.Method == methodSample:
		response.Error = &jsonrpc.Error{Code: codeUserRejected, Message: "User rejected sampling request"}
	default:
		response.Error = &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "Method not found"}
	}
	_ = conn.Write(ctx, response) // if the server needed it, the awaited reply will not come
}

// decline adds the answers to the questions in a result, and reports whether the request is worth sending again with them.
func (p *params) decline(result catalog.Value) bool {
	if result.Get("resultType").Text() != "input_required" {
		return false
	}
	p.RequestState = result.Get("requestState").Text()
	p.InputResponses = map[string]jsontext.Value{}
	for key, question := range result.Get("inputRequests").Members() {
		polite, hasResult := politeResults[question.Get("method").Text()]
		if !hasResult {
			return false
		}
		p.InputResponses[key] = jsontext.Value(polite)
	}
	return p.RequestState != "" || len(p.InputResponses) > 0
}
