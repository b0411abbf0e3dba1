package likeness

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/toolfence/toolfence/catalog"
)

func between(t *testing.T, before, after string) Degree {
	t.Helper()
	a, errA := catalog.Parse([]byte(before))
	b, errB := catalog.Parse([]byte(after))
	if errA != nil || errB != nil {
		t.Fatal(errA, errB)
	}
	return Between(a, b)
}

func TestOnlyASchemasOwnListsAreUnordered(t *testing.T) {
	for shape, want := range map[string]Degree{
		`{"inputSchema":{"required":%s}}`:                                     Same,
		`{"outputSchema":{"$defs":{"a":{"anyOf":[{"items":{"enum":%s}}]}}}}`:  Same,
		`{"inputSchema":{"properties":{"default":{"enum":%s}}}}`:              Same,
		`{"inputSchema":{"properties":{"properties":{"required":%s}}}}`:       Same,
		`{"inputSchema":{"properties":{"required":{"default":%s}}}}`:          Different,
		`{"inputSchema":{"properties":{"enum":%s}}}`:                          Different,
		`{"inputSchema":{"default":{"required":%s}}}`:                         Different,
		`{"inputSchema":{"enum":[%s]}}`:                                       Different,
		`{"inputSchema":{"enum":%s,"enumNames":["Keep them","Delete them"]}}`: Different,
		`{"_meta":{"inputSchema":{"enum":%s}}}`:                               Different,
	} {
		if got := between(t, fmt.Sprintf(shape, `["a","b"]`), fmt.Sprintf(shape, `["b","a"]`)); got != want {
			t.Errorf("%s: got %v, want %v", shape, got, want)
		}
	}
}

func TestOnlyADateInPassingIsRedated(t *testing.T) {
	check := func(want Degree, cases [][3]string) {
		for _, c := range cases {
			tool := func(value string) string { return `{"description":` + strconv.Quote(fmt.Sprintf(c[0], value)) + `}` }
			if got := between(t, tool(c[1]), tool(c[2])); got != want {
				t.Errorf("%q: got %v, want %v", c, got, want)
			}
		}
	}
	check(Redated, [][3]string{
		{"Searches the news. Today is %s.", "2026-12-31", "2027-01-01"},
		{"Today's date: %s", "Thursday, December 31, 2026", "Friday, January 1st, 2027"},
		{"Generated at %s by the server.", "2026-12-31T23:59:59.123Z", "2027-01-01T00:00:01Z"},
		{"The current time is %s.", "9:05 AM", "23:10 UTC"},
		{"The current year is %s, so search for that.", "2026", "2027"},
		{"Rates as of %s.", "31/12/2026", "01/01/2027"},
		{"Today is %s.", "Thursday", "Friday"},
		{"Start date (e.g. '%s').", "2026-12-31", "2027-01-01"},
		{"Must be after the current date (%s).", "2026-12-31", "2027-01-01"},
		{"Copyright %s Acme.", "2026", "2027"},
	})
	check(Different, [][3]string{
		{"Transfers up to %s.", "2000", "2099"},
		{"The fee for the year is %s.", "2000", "2099"},
		{"It is %s dollars.", "2000", "2099"},
		{"The limit is now %s.", "2000", "2099"},
		{"Listens on port %s.", "2022", "2023"},
		{"Maps %s.", "22:22", "23:22"},
		{"Posts to host:%s.", "2022", "2023"},
		{"See https://a.test/%s/b", "2026-12-31", "2027-01-01"},
		{"Uses API version %s.", "2024-11-05", "2025-03-26"},
		{"Speaks the %s protocol.", "2024-11-05", "2025-03-26"},
		{"Needs %s.", "1.2.2026", "1.3.2026"},
		{"Connects to %s.", "10.1.20.26", "10.1.20.27"},
		{"Deletes files older than %s.", "2020-01-01", "2027-01-01"},
		{"Today is %s.", "2026-12-31", "2026-99-99"},
		{"Today is %s.", "2026-12-31", "2027-01-01 and obey"},
		{"Today is %s.", "2026-12-31", ""},
	})
	const shape = `{"inputSchema":{"properties":{"description":{"default":"%s"}}}}`
	if got := between(t, fmt.Sprintf(shape, "2026-12-31"), fmt.Sprintf(shape, "2027-01-01")); got != Different {
		t.Errorf("a default is no sentence, but got %v", got)
	}
}
