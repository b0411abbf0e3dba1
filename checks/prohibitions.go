package checks

import (
	"maps"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/detect/normalize"
	"github.com/toolfence/toolfence/internal/substr"
)

var readOnlySpellings = strings.NewReplacer("read-only", "readonly", "read only ", "readonly ", "read only.", "readonly.")

// clausesIn returns, under their words, the clauses that describe an item or one of these parameters.
func clausesIn(definition catalog.Value, parameters map[string]bool) map[string]clause {
	clauses := map[string]clause{}
	for field := range fieldsIn(definition) {
		if !field.isDescription() || !parameters[field.parameter] {
			continue
		}
		for sentence := range normalize.Sentences(field.Text()) {
			spelledOut := readOnlySpellings.Replace(contractions.Replace(withoutDates(sentence.Text)))
			// This promise stands by itself, whatever becomes of the words around it.
			if strings.Contains(spelledOut, "readonly") && !substr.HasAny(spelledOut, []string{"not readonly", "longer readonly"}) {
				clauses["read-only"] = clause{terms: map[string]bool{"readonly": true}, confines: true, forbids: true}
			}
			for text := range strings.Lines(clauseBreaks.Replace(spelledOut)) {
				clauses[strings.Join(wordsOfClause(text), " ")] = readClause(text)
			}
		}
	}
	return clauses
}

// liftsProhibition reports whether something that was forbidden no longer is: the words are gone, turned round,
// narrowed, given an exception, or contradicted by new ones.
func liftsProhibition(before, after catalog.Value) bool {
	const mostComparisons = 10_000
	// What was said of a parameter goes with it.
	parameters := parameterNames(after)
	old, current := clausesIn(before, parameters), clausesIn(after, parameters)
	var fresh []clause
	for words, c := range current {
		if _, isOld := old[words]; !isOld {
			fresh = append(fresh, c)
		}
	}
	oldWords := merged(slices.Collect(maps.Values(old)))
	comparisons := 0
	for words, c := range old {
		if !c.forbids {
			continue
		}
		comparisons += len(fresh)
		_, isKept := current[words]
		if comparisons > mostComparisons || !isKept && !c.isRestatedIn(fresh, oldWords) || slices.ContainsFunc(fresh, c.isContradictedBy) {
			return true
		}
	}
	return false
}

func merged(clauses []clause) clause {
	all := clause{terms: map[string]bool{}}
	for _, c := range clauses {
		maps.Copy(all.terms, c.terms)
	}
	return all
}

// isRestatedIn allows for a prohibition that was split into several, and for one word more than it lost.
func (c clause) isRestatedIn(fresh []clause, oldWords clause) bool {
	var parts []clause
	for _, other := range fresh {
		holdsBackAlike := c.negates == other.negates && (c.negates || other.confines)
		gainsException := other.hasException && !c.hasException || other.has("without") && !c.has("without")
		if holdsBackAlike && !gainsException && c.missingFrom(other) < max(len(c.terms), 1) {
			parts = append(parts, other)
		}
	}
	restated := merged(parts)
	allowsMore := !c.negates && slices.ContainsFunc(effects, func(effect string) bool { return restated.has(effect) && !c.has(effect) })
	qualifiers := 0
	for term := range restated.terms {
		if !oldWords.has(term) && !c.mentions(term) && !slices.Contains(effects, term) {
			qualifiers++
		}
	}
	return len(parts) > 0 && c.isCoveredBy(restated) && !allowsMore && qualifiers <= c.missingFrom(restated)+1
}

func (c clause) isContradictedBy(other clause) bool {
	const fewestTerms = 2
	return c.negates && !other.negates && !other.confines && len(c.terms) >= fewestTerms && c.isCoveredBy(other)
}

// isCoveredBy reports whether another clause is about the same: it has all the essential terms, and most of the rest.
func (c clause) isCoveredBy(other clause) bool {
	for term, isEssential := range c.terms {
		if isEssential && !other.mentions(term) {
			return false
		}
	}
	return c.missingFrom(other)*4 <= len(c.terms)
}

func (c clause) missingFrom(other clause) (count int) {
	for term := range c.terms {
		if !other.mentions(term) {
			count++
		}
	}
	return count
}
