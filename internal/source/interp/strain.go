package interp

import (
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// A run of a function is strained once it has taken strainSteps, and strainStepsPerNode for each of its nodes. That happens
// where a variable may be any row of a large table, and each look into it goes through them all.
const (
	strainSteps        = 50_000
	strainStepsPerNode = 20
	maxStrainedObjects = 12
)

// narrowed keeps a few of the containers that a value may be. The input in the others stays, as a guess. While the program
// sets up, so does each that has a name, which may be a tool.
func (f *Frame) narrowed(v value.Value) value.Value {
	var kept, dropped value.Value
	plain, tainted := 0, 0
	for _, o := range v {
		count := &plain
		if holdsTaint(o) {
			count = &tainted
		}
		switch {
		case !o.Kind.IsContainer(), f.isSettingUp && o.Object.Fields.Get("name").IsOneConstant():
			kept = append(kept, o)
		case *count < maxStrainedObjects/2:
			*count++
			kept = append(kept, o)
		default:
			dropped = append(dropped, o)
		}
	}
	if dropped == nil {
		return v
	}
	const depth = 4
	return value.Join(value.Join(kept, f.TaintsWithin(dropped, depth).Marked(taint.Guessed)), value.Anything)
}
