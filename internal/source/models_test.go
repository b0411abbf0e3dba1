package source

import (
	"testing"

	"github.com/toolfence/toolfence/internal/source/models"
)

func TestEveryDataFileHoldsToItsExamples(t *testing.T) {
	for _, frontend := range frontends {
		for _, file := range models.Of(frontend.Language).Files {
			if file.Models != nil && (len(file.Examples) < 2 || file.Examples["clean"] == nil) {
				t.Errorf("%s needs a flawed and a clean example", file.Name)
			}
			for want, examples := range file.Examples {
				for _, example := range examples {
					if got := weaknessesIn(t, read(t, asServer(frontend.Language, example))); got != want {
						t.Errorf("%s: got %s, want %s, for:\n%s", file.Name, got, want, example)
					}
				}
			}
		}
	}
}
