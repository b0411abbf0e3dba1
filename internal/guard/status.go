package guard

import (
	"cmp"
	"os"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/toolfence/toolfence/internal/wire"
)

// Blocked sums up the events that differ only in their time, which is that of the last.
type Blocked struct {
	Event
	Count int `json:"count"`
}

// ReadBlocked returns what some logs say was blocked or found, the latest first.
func ReadBlocked(paths []string) ([]Blocked, error) {
	sums := map[Event]Blocked{}
	for _, path := range paths {
		if err := addLog(sums, path); err != nil {
			return nil, err
		}
	}
	blocked := make([]Blocked, 0, len(sums))
	for _, b := range sums {
		blocked = append(blocked, b)
	}
	slices.SortFunc(blocked, func(a, b Blocked) int {
		return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(a.Server+a.Tool+a.Name+a.RuleID, b.Server+b.Tool+b.Name+b.RuleID))
	})
	return blocked, nil
}

func addLog(sums map[Event]Blocked, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	lines := wire.NewReader(file)
	for line, err := lines.Next(); err == nil; line, err = lines.Next() {
		var e Event
		// A guard that was killed may have left half a line.
		if json.Unmarshal(line, &e) != nil || e.RuleID == "" {
			continue
		}
		key := e
		key.Time = time.Time{}
		if sum := sums[key]; sum.Time.After(e.Time) {
			e.Time = sum.Time
		}
		sums[key] = Blocked{Event: e, Count: sums[key].Count + 1}
	}
	return nil
}
