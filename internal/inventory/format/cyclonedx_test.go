package format

import (
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	cyclonedx "github.com/CycloneDX/cyclonedx-go"
	"github.com/go-json-experiment/json"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/toolfence/toolfence/internal/inventory"
)

// officialSchema takes the schema of CycloneDX 1.6, and those that it refers to, from the module of that project's library.
func officialSchema(t *testing.T) *jsonschema.Resolved {
	folder, err := exec.Command("go", "list", "-f", "{{.Dir}}", "github.com/CycloneDX/cyclonedx-go").Output()
	if err != nil {
		t.Fatal(err)
	}
	load := func(address *url.URL) (*jsonschema.Schema, error) {
		name := strings.Replace(path.Base(address.Path), "jsf-0.82.schema.json", "jsf-0.82.schemax.json", 1)
		text, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(folder)), "schema", name))
		if err != nil {
			return nil, err
		}
		schema := &jsonschema.Schema{}
		return schema, json.Unmarshal(text, schema)
	}
	schema, err := load(&url.URL{Path: "bom-1.6.schema.json"})
	if err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(&jsonschema.ResolveOptions{Loader: load})
	if err != nil {
		t.Fatal(err)
	}
	return resolved
}

func image(name, tag, digest string) inventory.Item {
	item := server("oci:"+name, tag)
	item.Digest = digest
	return item
}

func TestPackageURLs(t *testing.T) {
	for want, item := range map[string]inventory.Item{
		"pkg:npm/cities@1.0.0":              server("npm:cities", "1.0.0"),
		"pkg:npm/%40acme/maps@2.0.0-rc%2B1": server("npm:@acme/maps", "2.0.0-rc+1"),
		"pkg:npm/ranged":                    server("npm:ranged", "^1.2"),
		"pkg:pypi/mcp-server-time@0.6":      server("pypi:mcp-server-time", "0.6"),
		"pkg:pypi/newest":                   server("pypi:newest", "latest"),
		"":                                  server("npm:cities", "github:ana/cities"),

		"pkg:oci/redis?repository_url=docker.io/library/redis&tag=7":    image("redis", "7", ""),
		"pkg:oci/hub@sha256%3A0a?repository_url=docker.io/mcp/hub":      image("mcp/hub", "sha256:0a", "sha256:0a"),
		"pkg:oci/b@sha256%3A0a?repository_url=r.example%3A81/a/b&tag=3": image("r.example:81/a/b", "3", "sha256:0a"),
	} {
		if got := purlOf(&item); got != want {
			t.Errorf("%s: got %q, want %q", item.Identity, got, want)
		}
	}
}

func TestCycloneDXIsValid(t *testing.T) {
	variable := server("${API}/mcp", "")
	variable.IsRemote = true
	items := []inventory.Item{
		server("npm:@acme/maps", "1.0.0"), server("npm:@acme/maps", "1.0.0"),
		server("npm:@acme/maps", "^1"), server("npm:@acme/maps", "^2"),
		image("mcp/hub", "3", "sha256:0a"), image("mcp/hub", "3", "sha256:0b"), server("npm:long", strings.Repeat("9", 2000)),
		server("https://docs.example/mcp?team=a", ""), variable, server("./check.sh", ""),
		{Kind: inventory.Hook, Identity: "./check.sh", Approval: inventory.NoLock},
		{Kind: inventory.Skill, Identity: "skill:pdf", Approval: inventory.Approved},
	}
	fleet, _ := inventory.Merge([]*inventory.Inventory{laptop("a", items...), laptop("b", items...)}, nil)
	schema := officialSchema(t)
	validate := func(text string) error {
		var document any
		if err := json.Unmarshal([]byte(text), &document); err != nil {
			t.Fatal(err)
		}
		return schema.Validate(document)
	}
	whole := []Document{OfOne(laptop("a", items...)), OfFleet(fleet)}
	for _, d := range append(documentsWith("<\x1b>"), append(whole, OfOne(laptop("empty")))...) {
		if err := validate(written(t, d, CycloneDX)); err != nil {
			t.Error(err)
		}
	}
	for _, d := range whole {
		text := written(t, d, CycloneDX)
		if validate(strings.Replace(text, `"container"`, `"image"`, 1)) == nil {
			t.Error("the schema accepts an unknown type, so it is not being applied")
		}
		var read cyclonedx.BOM
		if err := cyclonedx.NewBOMDecoder(strings.NewReader(text), cyclonedx.BOMFileFormatJSON).Decode(&read); err != nil {
			t.Fatal(err)
		}
		refs, endpoints := map[string]bool{}, ""
		for _, c := range *read.Components {
			refs[c.BOMRef] = true
		}
		for _, s := range *read.Services {
			refs[s.BOMRef] = true
			if s.Endpoints != nil {
				endpoints += strings.Join(*s.Endpoints, " ")
			}
		}
		if len(*read.Components) != 9 || len(*read.Services) != 2 || len(refs) != 11 || endpoints != "https://docs.example/mcp?team=a" {
			t.Errorf("want 9 components and 2 services, each with a reference of its own, and one endpoint:\n%s", text)
		}
	}
}
