package scan

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/source/contents"
	"github.com/toolfence/toolfence/internal/source/traits"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/report"
)

// behaviours words each kind of trait.
var behaviours = [...]struct {
	rule, title string
	kind        report.ChangeKind
}{
	traits.InstallScript: {"new-install-script", "New install script", report.NewReach},
	traits.StartupFile:   {"new-startup-file", "New file that runs whenever Python starts", report.NewReach},
	traits.Recipient:     {"new-recipient", "New recipient", report.NewAddress},
	traits.Host:          {"new-host", "New host", report.NewAddress},
	traits.Command:       {"new-command", "New command", report.NewReach},
	traits.Secret:        {"new-secret", "New secret read", report.NewReach},
	traits.Blob:          {"new-blob", "New opaque blob", report.OpaqueContent},
	traits.Dependency:    {"new-dependency", "New dependency", report.NewReach},
	traits.Reach:         {"new-reach", "New way out of the program", report.NewReach},
}

// compareReleases returns the behaviour that the later of two releases adds, and then which files differ.
func (s *Scanner) compareReleases(earlier, later *Subject, mask baseline.Mask) (findings []report.Finding) {
	var reader traits.Reader
	var found [2][]traits.Trait
	var digests [2]map[string]string
	for i, subject := range []*Subject{earlier, later} {
		s.Progress(subject.Report.Target, "comparing the files")
		subject.withFiles(s.OwnFiles, func(fsys fs.FS, listed *contents.Contents) {
			found[i], digests[i] = reader.Of(fsys, listed), withoutVersions(listed.Digests)
		})
	}
	if digests[0] == nil || digests[1] == nil {
		return nil
	}
	var byKind [len(behaviours)][]traits.Trait
	for _, t := range traits.New(found[0], found[1]) {
		byKind[t.Kind] = append(byKind[t.Kind], t)
	}
	for _, ofKind := range byKind {
		findings = append(findings, describeTraits(ofKind, mask)...)
	}
	if changes := fileChanges(digests[0], digests[1], mask); changes != nil {
		files := releaseChange("files", "Files", fmt.Sprint(digests[1]))
		files.Severity, files.Changes = report.Low, changes
		findings = append(findings, files)
	}
	return findings
}

// describeTraits gives each of some traits of one kind a finding, up to a limit. The last then counts the rest.
func describeTraits(ofKind []traits.Trait, mask baseline.Mask) (findings []report.Finding) {
	const most, longest = 100, 300
	for _, t := range ofKind[:min(len(ofKind), most)] {
		behaviour := behaviours[t.Kind]
		f := releaseChange(behaviour.rule, behaviour.title, t.Value)
		f.ChangeKinds = []report.ChangeKind{behaviour.kind}
		f.Evidence = words.Shorten(secret.Masker{}.Mask(mask(t.Value)), longest)
		f.Location = &report.Location{File: mask(t.File), Line: t.Line}
		findings = append(findings, f)
	}
	if rest := len(ofKind) - most; rest > 0 {
		findings[most-1].Detail = fmt.Sprintf("%s more of this kind are left out.", words.Number(rest))
	}
	return findings
}

func releaseChange(rule, title, basis string) report.Finding {
	return report.Finding{
		ID:         fmt.Sprintf("%.8x", sha256.Sum256([]byte(rule+" "+basis))),
		CheckID:    vocab.CheckToolIntegrity,
		RuleID:     vocab.CheckToolIntegrity + "/" + rule,
		Severity:   report.High,
		Confidence: report.Certain,
		Title:      title,
	}
}

// withoutVersions renames the folders of a wheel that have its version in their names, so that their files pair up.
func withoutVersions(digests map[string]string) map[string]string {
	versionedFolder := regexp.MustCompile(`^([^/-]+)-[^/-]+(\.(?:dist-info|data)/)`)
	renamed := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(digests)) {
		renamed[versionedFolder.ReplaceAllString(name, "$1$2")] += digests[name]
	}
	return renamed
}

// fileChanges names the files that were changed, added and removed.
func fileChanges(before, after map[string]string, mask baseline.Mask) (changes []report.Change) {
	const mostNames = 12
	names := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if before[name] == "" {
			names["added"] = append(names["added"], name)
		} else if before[name] != after[name] {
			names["changed"] = append(names["changed"], name)
		}
	}
	names["removed"] = slices.DeleteFunc(slices.Sorted(maps.Keys(before)), func(name string) bool { return after[name] != "" })
	for _, how := range []string{"changed", "added", "removed"} {
		if len(names[how]) > 0 {
			listed := report.Span{Op: report.Kept, Text: words.Some(names[how], mostNames, mask)}
			changes = append(changes, report.Change{Field: "/" + how, Diff: []report.Span{listed}})
		}
	}
	return changes
}

// newFaults returns the serious findings about a release's code and documents, of the rules that it breaks more often than
// the release before. Their text cannot be compared, since a minifier renames what is in it.
func newFaults(before, after []report.Finding) []report.Finding {
	isFault := func(f report.Finding) bool {
		return f.Severity >= report.High && !isDrift(f) && (f.Item == nil || f.Trace != nil)
	}
	surplus, isKnown := map[string]int{}, map[string]bool{}
	for _, f := range before {
		if isFault(f) {
			surplus[f.RuleID]--
			isKnown[f.RuleID+" "+f.Evidence] = true
		}
	}
	faults := slices.DeleteFunc(slices.Clone(after), func(f report.Finding) bool { return !isFault(f) })
	for i, f := range faults {
		surplus[f.RuleID]++
		faults[i].ChangeKinds = []report.ChangeKind{report.NewFinding}
	}
	return slices.DeleteFunc(faults, func(f report.Finding) bool { return surplus[f.RuleID] <= 0 || isKnown[f.RuleID+" "+f.Evidence] })
}
