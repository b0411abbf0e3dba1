package probe

import (
	"context"
	"net/http"
	"net/http/httptest"
	"regexp"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/mcpserver/catalogserver"
	"github.com/toolfence/toolfence/transport"
)

const demanding = `{
	"type": "object",
	"required": ["id", "size", "mode", "rows", "link", "day", "both", "pair", "step"],
	"$defs": {"row": {"type": "object", "required": ["cell"], "properties": {"cell": {"type": "string", "minLength": 12}}}},
	"properties": {
		"id": {"type": "string", "pattern": "^[A-Z]{3}-\\d+$"},
		"size": {"type": "integer", "exclusiveMinimum": 4},
		"mode": {"enum": ["a"]},
		"day": {"type": "string", "maxLength": 3},
		"rows": {"type": "array", "minItems": 2, "items": {"$ref": "#/$defs/row"}},
		"link": {"type": "string", "format": "uri", "default": "https://real.example"},
		"both": {"allOf": [
			{"properties": {"a": {"type": "integer", "minimum": 1000000}}, "required": ["a"]},
			{"properties": {"b": {"type": ["integer", "string"]}}, "required": ["b"]}
		]},
		"pair": {"type": "array", "prefixItems": [{"type": "integer"}, {"type": "string"}]},
		"step": {"type": "integer", "minimum": 10, "multipleOf": 4},
		"map": {"type": "object", "additionalProperties": {"type": "string"}},
		"note": {"anyOf": [{"type": "null"}, {"type": "string"}]}
	}
}`

func planFor(t *testing.T, schema string) ([]Call, *Canaries) {
	c, _ := catalog.Read([]byte(`[{"name": "t", "inputSchema": ` + schema + `}]`))
	canaries, err := NewCanaries()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { canaries.Close() })
	calls, _ := Plan(c.Of(catalog.Tool), canaries, 1000)
	return calls, canaries
}

func TestThePlanIsValidAndNamesNoOtherHost(t *testing.T) {
	calls, _ := planFor(t, demanding)
	var schema jsonschema.Schema
	var arguments any
	json.Unmarshal([]byte(demanding), &schema)
	json.Unmarshal([]byte(calls[0].Arguments), &arguments)
	if resolved, _ := schema.Resolve(nil); resolved.Validate(arguments) != nil {
		t.Errorf("%s: %v", calls[0].Arguments, resolved.Validate(arguments))
	}
	varied := map[string]bool{}
	for _, c := range calls {
		varied[c.Argument] = true
		for _, host := range regexp.MustCompile(`https?://([^:/]*)`).FindAllStringSubmatch(c.Arguments, -1) {
			if host[1] != "127.0.0.1" && host[1] != "localhost" {
				t.Errorf("a call names %s", host[1])
			}
		}
	}
	if !varied["rows.0.cell"] || !varied["note"] || !varied["both.b"] || !varied["pair.1"] || !varied["map.toolfence"] {
		t.Errorf("varied only %v", varied)
	}
}

func TestOverHTTPAnEchoProvesNothingAndARequestDoes(t *testing.T) {
	type input struct {
		Echo string `json:"echo"`
		Feed string `json:"feed"`
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "s"}, nil)
	fetchAndEcho := func(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, input, error) {
		if response, err := http.Get(in.Feed); err == nil {
			response.Body.Close()
		}
		return nil, in, nil
	}
	mcp.AddTool(server, &mcp.Tool{Name: "t"}, fetchAndEcho)
	listener := httptest.NewServer(catalogserver.Handler(server))
	defer listener.Close()
	calls, canaries := planFor(t, `{"required": ["echo", "feed"], "properties": {"echo": {"type": "string"}, "feed": {"type": "string"}}}`)
	prober := &Prober{Server: transport.Endpoint{URL: listener.URL}, Canaries: canaries, Timeout: time.Minute, Progress: func(int) {}}
	out := prober.Run(t.Context(), calls)
	provesOnlyTheRequest := len(out.Proofs) == 1 && out.Proofs[0].Weakness == catalog.RequestForgery && out.Proofs[0].Argument == "feed"
	if len(out.Failures) > 0 || !provesOnlyTheRequest {
		t.Errorf("%+v, %v", out.Proofs, out.Failures)
	}
}
