package target

import (
	"context"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/report"
)

// Refused is a target that must not be contacted or started. It is still reported, as incomplete.
type Refused struct {
	Target
	Reason report.Problem
}

// Observe implements Target.
func (r *Refused) Observe(context.Context, Options) Observation {
	return Observation{Catalog: &catalog.Catalog{}, Problems: []report.Problem{r.Reason}, Source: r.Listing().Location}
}
