package likeness

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

const (
	year      = `(?:19|20)\d\d`
	monthName = `(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|` +
		`oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)`
	month   = `(?:1[0-2]|0?[1-9])`
	day     = `(?:3[01]|[12]\d|0?[1-9])`
	ordinal = day + `(?:st|nd|rd|th)?`
	weekday = `(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tue|wed|thu|fri|sat|sun)`
	zone    = `(?: ?(?:z|utc|gmt|[ecmp][sd]t|ces?t))?(?: ?[+-](?:0\d|1[0-4]):?[0-5]\d)?`
	clock   = `(?:2[0-3]|[01]?\d):[0-5]\d(?::[0-5]\d(?:\.\d{1,9})?)?(?: ?[ap]m)?` + zone
	date    = `(?:` + year + `-` + month + `-` + day + `|` + year + `/` + month + `/` + day +
		`|` + day + `/` + day + `/` + year + `|[0-3]\d\.[01]\d\.` + year +
		`|` + monthName + ` ` + ordinal + `,? ` + year + `|(?:` + ordinal + ` (?:of )?)?` + monthName + `,? ` + year + `)`
	// moment is a date, with the weekday and the time that go with it.
	moment = `(?:` + weekday + `,? )?` + date + `(?:(?:t|,? |,? at )` + clock + `)?(?:,? \(` + weekday + `\)|, ` + weekday + `)?`
	// fragment is a date or time only where the words before it say so.
	fragment = `(?:` + weekday + `,? )?` + monthName + ` ` + ordinal + `|` + clock + `|` + year + `|` + weekday
)

const openingMarks = "([\"'`*"

var (
	shortNames = strings.Fields("jan feb mar apr may jun jul aug sep oct nov dec mon tue wed thu fri sat sun")

	stamp = sync.OnceValue(func() *regexp.Regexp {
		pattern := regexp.MustCompile(`(?i)^(?:(` + moment + `)|` + fragment + `)`)
		pattern.Longest()
		return pattern
	})
	// present matches the words that introduce the present day, time or year.
	present = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:\b(?:today|now|currently|(?:current|today's|this|the|local|server|utc) (?:date|day|time|year)|` +
			`date and time|as of|it is|it's|we are in|(?:updated|generated|refreshed)(?: at| on| in)?|copyright)|©|\(c\)|^(?:year|time))` +
			`(?: is| are)?[\s:,(*"'\x60]*$`)
	})

	// A date that follows one of these is a bound or a version, and whoever moves it changes what the item does.
	boundWords = strings.Fields(`before after until till since from to through between by than past beyond prior within
		version versions ver v rev revision release api protocol spec build model snapshot tag port
		limit limits max maximum min minimum earliest latest deadline cutoff expires expire expiry valid
		amount price fee cost costs pay pays budget balance total password pin code id account
		never not only must delete deletes remove removes purge purges`)
	// A fragment that goes on with anything but these may be an amount, as in "it is 2000 dollars".
	linkingWords = strings.Fields("and so but in for when which use please the today now")
	versionWords = strings.Fields("version revision release api protocol spec build snapshot")
)

// AroundDates returns the pieces of a text that lie between the dates and times that it mentions in passing.
// Bounds, versions, amounts and parts of addresses stay in the pieces.
func AroundDates(text string) (pieces []string) {
	// Past this many tries the rest of a text is compared as it is, which keeps a hostile one cheap.
	const mostTries, longestStamp = 200, 80
	kept, tries := 0, 0
	for at := 0; at < len(text) && tries < mostTries; at++ {
		if !mayBeginStamp(text, at) {
			continue
		}
		tries++
		found := stamp().FindStringSubmatchIndex(text[at:min(at+longestStamp, len(text))])
		if found == nil {
			continue
		}
		end, isMoment := at+found[1], found[2] >= 0
		if isInPassing(text[:at], text[end:], isMoment) {
			pieces = append(pieces, text[kept:at])
			kept = end
		}
		at = end
	}
	return append(pieces, text[kept:])
}

// mayBeginStamp reports whether a word begins here with a digit, or like the name of a month or a day.
func mayBeginStamp(text string, at int) bool {
	if at > 0 && !isBlank(text[at-1]) && strings.IndexByte(openingMarks, text[at-1]) < 0 {
		return false
	}
	opening := text[at:min(at+3, len(text))]
	isName := func(name string) bool { return strings.EqualFold(name, opening) }
	return '0' <= text[at] && text[at] <= '9' || slices.ContainsFunc(shortNames, isName)
}

func isInPassing(before, after string, isMoment bool) bool {
	const contextBytes = 80
	before, after = before[max(len(before)-contextBytes, 0):], after[:min(len(after), contextBytes)]
	if !standsAlone(before, after) {
		return false
	}
	for _, stop := range []string{". ", "\n", "; "} {
		if at := strings.LastIndex(before, stop); at >= 0 {
			before = before[at+len(stop):]
		}
	}
	next := nextWord(after)
	isBound := slices.ContainsFunc(wordsOf(before), func(word string) bool { return slices.Contains(boundWords, word) })
	switch {
	case slices.Contains(versionWords, next):
		return false
	case isBound && (!namesToday(before) || !present().MatchString(before)):
		return false
	case isMoment:
		return true
	}
	isYearOfEvent := strings.HasSuffix(before, " in ") && next == ""
	isCopyright := strings.Contains(before, "©") || strings.Contains(strings.ToLower(before), "copyright")
	isWhole := next == "" || isCopyright || slices.Contains(linkingWords, next)
	return isWhole && (isYearOfEvent || present().MatchString(before))
}

// namesToday tells "after the current date, 2026-12-31" from "the version is now 2026-12-31".
func namesToday(before string) bool {
	words := wordsOf(before)
	last := strings.Join(words[max(len(words)-4, 0):], " ")
	names := []string{"current date", "current time", "current year", "today s date", "today is"}
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(last, name) })
}

// standsAlone reports whether a stamp is no part of a longer word, number, path or address.
func standsAlone(before, after string) bool {
	before = strings.TrimRight(before, openingMarks)
	after = strings.TrimLeft(after, ".,;:!?)]\"'`*")
	return (before == "" || isBlank(before[len(before)-1])) && (after == "" || isBlank(after[0]))
}

func isBlank(c byte) bool { return c == ' ' || c == '\n' || c == '\r' || c == '\t' }

// nextWord returns "" where punctuation or the line's end comes first.
func nextWord(after string) string {
	line, _, _ := strings.Cut(after, "\n")
	words := strings.Fields(line)
	if len(words) == 0 || !isBlank(line[0]) || strings.ContainsAny(words[0][:1], "(-") {
		return ""
	}
	return strings.ToLower(strings.TrimRight(words[0], ".,;:)"))
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
}
