package checks

import (
	"slices"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/report"
)

var schemaStrength = check{
	id:        "schema-strength",
	summary:   "A missing, untyped or unsealed input schema",
	doc:       "Reports the weakest point of each tool's inputSchema. Whether the server enforces its schema is not tested.",
	rules:     []*report.Rule{&missingSchema, &untypedSchema, &unsealedSchema},
	onCatalog: checkSchemas,
}

var (
	missingSchema = report.Rule{
		ID:       "schema-strength/missing",
		Severity: report.Medium,
		Title:    "Has no input schema",
		Why:      "Nothing says what the agent may send, so nothing can be checked before it is sent.",
		Remedy:   "Have it declare an inputSchema of type object, with typed properties.",
		Tags:     []string{"CWE-20"},
	}
	untypedSchema = report.Rule{
		ID:       "schema-strength/untyped",
		Severity: report.Low,
		Title:    "Takes untyped input",
		Why:      "The schema accepts values of any type.",
		Remedy:   "Have the schema and each of its properties given a type.",
		Tags:     []string{"CWE-20"},
	}
	unsealedSchema = report.Rule{
		ID:       "schema-strength/unsealed",
		Severity: report.Info,
		Title:    "Accepts undeclared arguments",
		Why:      "An agent can be talked into sending data in arguments that no reviewer saw.",
		Remedy:   "Have the schema set additionalProperties to false.",
		Tags:     []string{"CWE-20"},
	}
)

func checkSchemas(p *pass) {
	for _, t := range p.tools {
		schema := t.schema()
		untyped, untypedCount := untypedParameters(t)
		switch {
		case !schema.Exists() && p.Catalog.Source != nil:
			// Manifests leave the schema out, and code may build it as it runs.
		case schema.Type() != catalog.Object:
			p.add(&missingSchema, finding{item: t.Item, field: schema})
		case untypedCount > 0:
			detail := "These parameters have no type: " + p.firstOf(untyped, untypedCount) + "."
			p.add(&untypedSchema, finding{item: t.Item, field: schema, detail: detail})
		case !isTyped(schema):
			p.add(&untypedSchema, finding{item: t.Item, field: schema})
		case schema.Get("additionalProperties").Raw() != "false" && schema.Get("unevaluatedProperties").Raw() != "false":
			p.add(&unsealedSchema, finding{item: t.Item, field: schema})
		}
	}
}

// untypedParameters names the first few, and counts them all.
func untypedParameters(t *tool) (first []string, count int) {
	for name, parameter := range t.parameters() {
		if isTyped(parameter) {
			continue
		}
		count++
		if count <= fewNames {
			first = append(first, name)
		}
	}
	return first, count
}

func isTyped(schema catalog.Value) bool {
	for key := range schema.Members() {
		if slices.Contains([]string{"type", "$ref", "enum", "const", "anyOf", "oneOf", "allOf"}, key) {
			return true
		}
	}
	return schema.Raw() == "false"
}
