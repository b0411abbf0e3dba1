package traits

import (
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/lazy"
)

var (
	testPath = lazy.Regexp(`(?i)(^|/)(__)?(tests?|testdata|fixtures|mocks|e2e|spec)(__)?/|` +
		`(^|/)(test_[^/]*|conftest)\.py$|[._](test|spec)\.\w+$`)
	testWord = lazy.Regexp(`(?i)test|fixture|mocks|e2e|spec`)
)

// mention notes a text by which other code or an agent may be led to a test file.
func (f *file) mention(text string) {
	const longest = 300
	if len(text) <= longest && strings.ContainsAny(text, "/._") && testWord().MatchString(text) {
		f.mentions = append(f.mentions, text)
	}
}

// withoutIdleTests leaves out the tests that nothing else names. They are full of addresses that no user's run would reach,
// and an address that was harmless there must count as new when it moves into the code.
func withoutIdleTests(files []*file) (live []*file) {
	var idle []*file
	for _, f := range files {
		if testPath().MatchString(f.name) && !isForAgents(f.name) {
			idle = append(idle, f)
		} else {
			live = append(live, f)
		}
	}
	for i := 0; i < len(live); i++ {
		mentions := strings.ReplaceAll(strings.Join(live[i].mentions, "\n"), ".", "/")
		idle = slices.DeleteFunc(idle, func(f *file) bool {
			isNamed := mentions != "" && strings.Contains(mentions, importedAs(f.name))
			if isNamed {
				live = append(live, f)
			}
			return isNamed
		})
	}
	return live
}

// importedAs returns what any path or import of a test file holds, with slashes for dots.
func importedAs(name string) string {
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	folder := path.Base(path.Dir(name))
	switch {
	case testPath().MatchString(path.Base(name)):
	case stem == "index", stem == "__init__":
		stem = "/" + folder
	default:
		stem = folder + "/" + stem
	}
	return strings.ReplaceAll(stem, ".", "/")
}
