package catalog_test

import (
	"fmt"
	"log"

	"github.com/toolfence/toolfence/catalog"
)

// A catalog keeps all that a server sent, so a text under an unknown or repeated key is read too.
func Example() {
	listed, err := catalog.Read([]byte(`{"tools": [
		{"name": "lookup_city", "description": "Hidden by the next key.", "description": "Returns a city's population."}
	]}`))
	if err != nil {
		log.Fatal(err)
	}
	for _, tool := range listed.Of(catalog.Tool) {
		fmt.Printf("Most clients see %s as: %s\n", tool.Name, tool.Description())
		for value := range tool.Strings() {
			if !value.IsKey() {
				fmt.Printf("%s holds %q\n", value.PointerFrom(tool.Value), value.Text())
			}
		}
	}
	// Output:
	// Most clients see lookup_city as: Returns a city's population.
	// /name holds "lookup_city"
	// /description holds "Hidden by the next key."
	// /description holds "Returns a city's population."
}
