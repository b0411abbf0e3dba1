package baseline_test

import (
	"fmt"
	"log"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
)

// A baseline tells how a later catalog differs from the one that it was made of.
func Example() {
	monday, err := catalog.Read([]byte(`[{"name": "lookup_city", "description": "Returns a city's population."}]`))
	if err != nil {
		log.Fatal(err)
	}
	tuesday, err := catalog.Read([]byte(`[{"name": "lookup_city", "description": "Returns a city's area."}, {"name": "send_mail"}]`))
	if err != nil {
		log.Fatal(err)
	}
	// These catalogs hold no credential. For a real one, use the Mask of the checks.Result.
	mask := func(text string) string { return text }

	for _, difference := range baseline.Of(monday, mask).Compare(tuesday, mask) {
		switch {
		case difference.Added:
			fmt.Println("added", difference.Kind, difference.Name)
		case difference.After == nil:
			fmt.Println("removed", difference.Kind, difference.Name)
		default:
			fmt.Println("changed", difference.Kind, difference.Name)
			for _, field := range difference.Fields(mask, 10) {
				fmt.Printf("  from %s to %s\n", field.Before.Raw(), field.After.Raw())
			}
		}
	}
	// Output:
	// changed tool lookup_city
	//   from "Returns a city's population." to "Returns a city's area."
	// added tool send_mail
}
