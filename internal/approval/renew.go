package approval

import (
	"cmp"
	"slices"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/secret"
)

// Terms are what is recorded with an approval. One that is nil stays as it was.
type Terms struct {
	Owner, Note *string
	// Expires is the last day, or "" for none.
	Expires      *string
	AnyArguments *bool
	// OnlyTools replace the earlier ones, and DenyTools are added to them. An empty glob drops all that came before it.
	OnlyTools, DenyTools []string
	// KeepPrevious leaves in place the approvals that the new one would replace.
	KeepPrevious bool
	// WithoutHidden leaves out, and withdraws, the definitions that only a guard was shown.
	WithoutHidden bool
}

// Draft returns the subject's approval but for its catalog. earlier is the one whose terms it inherits, and may be nil.
func (s Subject) Draft(earlier *baseline.Approval, terms Terms) *baseline.Approval {
	earlier = cmp.Or(earlier, &baseline.Approval{})
	a := &baseline.Approval{
		Name:    cmp.Or(secret.Masker{}.Mask(s.Name), earlier.Name),
		Owner:   secret.Masker{}.Mask(*cmp.Or(terms.Owner, &earlier.Owner)),
		Note:    secret.Masker{}.Mask(*cmp.Or(terms.Note, &earlier.Note)),
		Expires: *cmp.Or(terms.Expires, &earlier.Expires),
		Tools:   terms.toolRules(earlier.Tools),
	}
	// Projects that call one launch by different names must not rewrite the lock in turn.
	if earlier.Name != "" && s.Approves(earlier) {
		a.Name = earlier.Name
	}
	if s.Server == nil {
		a.Target = s.Typed[0]
		return a
	}
	a.Target, a.Launch = s.Server.Identity, new(s.Server.Launch)
	hadAnyArguments := earlier.Launch != nil && earlier.Launch.AnyArguments && s.Server.Is(earlier.Target, *earlier.Launch)
	if *cmp.Or(terms.AnyArguments, &hadAnyArguments) && !s.Server.IsRemote() {
		a.Target, *a.Launch = s.Server.WithAnyArguments(earlier.Target, *cmp.Or(earlier.Launch, &baseline.Launch{}))
	}
	return a
}

func (t Terms) toolRules(earlier *baseline.ToolRules) *baseline.ToolRules {
	rules := *cmp.Or(earlier, &baseline.ToolRules{})
	if len(t.OnlyTools) > 0 {
		rules.Only = t.OnlyTools
	}
	rules = baseline.ToolRules{Only: globsInForce(rules.Only), Deny: globsInForce(slices.Concat(rules.Deny, t.DenyTools))}
	if len(rules.Only)+len(rules.Deny) == 0 {
		return nil
	}
	return &rules
}

func (t Terms) withToolRules(a *baseline.Approval) *baseline.Approval {
	ruled := *a
	ruled.Tools = t.toolRules(a.Tools)
	return &ruled
}

func globsInForce(given []string) []string {
	var globs []string
	for _, glob := range given {
		globs = append(globs, glob)
		if glob == "" {
			globs = nil
		}
	}
	slices.Sort(globs)
	return slices.Compact(globs)
}

// Renewal is a subject and its new approval.
type Renewal struct {
	Subject
	Approval *baseline.Approval
}

// Renew returns a lock's approvals with the renewals in place of those that they supersede, and those among the latter
// whose launch is approved no longer. An approval stays as long as one of the bystanders is started by it.
func Renew(earlier []*baseline.Approval, renewals []Renewal, bystanders []Subject, terms Terms) (all, withdrawn []*baseline.Approval) {
	isConcerned := map[*baseline.Approval]bool{}
	for _, r := range renewals {
		for _, match := range r.Matches(earlier) {
			isConcerned[match.Approval] = true
		}
		keepSpellings(r.Approval, earlier)
		// Two spellings of one launch become one approval, which must not outlast either.
		if at := slices.IndexFunc(all, func(a *baseline.Approval) bool { return approvesTheSame(a, r.Approval) }); at < 0 {
			all = append(all, r.Approval)
		} else if expiresSooner(r.Approval, all[at]) {
			all[at] = r.Approval
		}
	}
	renewed := slices.Clone(all)
	for _, a := range earlier {
		isRenewed := slices.ContainsFunc(renewals, func(r Renewal) bool { return r.Approves(a) })
		isInUse := slices.ContainsFunc(bystanders, func(s Subject) bool { return s.Approves(a) && (!isRenewed || s.isOnly(a, earlier)) })
		isRepeated := slices.ContainsFunc(renewed, func(r *baseline.Approval) bool { return approvesTheSame(a, r) })
		// The words of version 1 approve any variables, and so must not outlive a renewal of the same words.
		isSuperseded := isRepeated || isRenewed && a.Launch == nil && a.Release == nil
		switch {
		// Another spelling keeps its own terms, but is no way around a tool rule.
		case !isConcerned[a] && isRenewed:
			all = append(all, terms.withToolRules(a))
		case !isConcerned[a], isInUse && !isSuperseded:
			all = append(all, a)
		case terms.KeepPrevious && !isSuperseded:
			kept := terms.withToolRules(a)
			if isRenewed && a.Launch != nil {
				kept.Release = nil // a guard can start only one version of a launch
			}
			all = append(all, kept)
		case !isRenewed:
			withdrawn = append(withdrawn, a)
		}
	}
	return all, withdrawn
}

func expiresSooner(a, b *baseline.Approval) bool {
	return a.Expires != "" && (b.Expires == "" || a.Expires < b.Expires)
}

// isOnly reports whether an approval is the subject's own, among several of one launch whose credentials show different catalogs.
func (s Subject) isOnly(a *baseline.Approval, approvals []*baseline.Approval) bool {
	hasOtherName := func(other *baseline.Approval) bool { return other.Name != a.Name && s.Approves(other) }
	return a.Name == s.Name && slices.ContainsFunc(approvals, hasOtherName)
}

// approvesTheSame leaves the terms and the spellings aside.
func approvesTheSame(a, b *baseline.Approval) bool {
	bare := func(a *baseline.Approval) *baseline.Approval {
		return &baseline.Approval{
			Target: a.Target, Launch: withoutSpellings(a.Launch), Files: a.Files, Baseline: a.Baseline, SeenByGuard: a.SeenByGuard,
		}
	}
	return a.Target == b.Target && bare(a).Equal(bare(b))
}

// Unused returns the approvals that no subject is started by. A subject that differs from all of its own keeps them, for the diff.
func Unused(approvals []*baseline.Approval, subjects []Subject) []*baseline.Approval {
	isUsed := map[*baseline.Approval]bool{}
	for _, s := range subjects {
		matches := s.Matches(approvals)
		for _, match := range matches {
			if len(match.Differences) == 0 || len(matches[0].Differences) > 0 {
				isUsed[match.Approval] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(approvals), func(a *baseline.Approval) bool { return isUsed[a] })
}
