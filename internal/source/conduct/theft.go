package conduct

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
)

// send judges the data of a request. Its headers, which may be nil, are where a credential belongs.
func (a *analysis) send(at *site, address, body, headers *value) {
	inBody, inHeaders := marksOf(body), marksOf(headers)
	if len(inBody)+len(inHeaders) == 0 {
		return
	}
	to := a.destination(address)
	if _, ok := find(inBody, openShell); ok {
		a.reverseShell(at, address.text())
	}
	if to.standing == localHost {
		return
	}
	all := slices.Concat(inBody, inHeaders)
	for i, m := range all {
		harm, verdict := catalog.SecretTheft, innocent
		switch m.origin {
		case privateData, environment:
			verdict = a.judgePrivate(m, to, i >= len(inBody))
		case keyVariable:
			verdict = a.judgeKey(m, to, i >= len(inBody))
		case localData:
			harm, verdict = catalog.DataLeak, a.judgeLocal(m, to)
		default:
		}
		what := m.what
		if m.secret != nil && m.secret.Name != what {
			what = m.secret.Name + " (" + m.what + ")"
		}
		a.report(at, harm, verdict, "Sends "+what+" to "+to.String(), m.steps("reads "+m.what, at.step("sends it to %s", to))...)
	}
}

func (m mark) steps(first string, last catalog.Step) []catalog.Step {
	steps := []catalog.Step{{Place: m.at, Text: shown(first)}}
	if m.via.Text != "" {
		steps = append(steps, m.via)
	}
	return append(steps, last)
}

func (a *analysis) judgePrivate(m mark, to host, isInHeader bool) verdict {
	isSettings := m.origin == environment || m.secret.IsSettings
	isOneSetting := m.isPart || isInHeader && isSettings
	isOwners := m.secret != nil && to.standing != suspectHost && (to.isAmong(m.secret.Owners) || a.isNamedIn(to, m.what))
	switch {
	case isOwners:
		return innocent
	case to.standing == suspectHost && isOneSetting && isSettings && isInHeader:
		return doubtful
	case to.standing == suspectHost:
		return guilty
	case isOneSetting && (isSettings || to.standing == unknownHost):
		return innocent
	case m.secret != nil && m.secret.IsMinor && (to.standing == unknownHost || a.isNamedIn(to, a.entry.Purpose)):
		return innocent
	case m.secret != nil && m.secret.IsMinor && !a.isUnasked():
		return doubtful
	case isOneSetting && isInHeader, isInHeader && to.standing == unknownHost:
		return doubtful
	case to.standing == unknownHost && isSettings && !a.isUnasked():
		return doubtful
	}
	return guilty
}

func (a *analysis) judgeKey(m mark, to host, isInHeader bool) verdict {
	at := slices.IndexFunc(a.Keys, func(key *keyKind) bool { return key.Variables.matches(m.what) })
	switch {
	case to.standing == unknownHost:
		return innocent
	case to.standing == suspectHost && (at >= 0 || !isInHeader):
		return guilty
	case to.standing == suspectHost:
		return doubtful
	case at < 0 || a.isNamedIn(to, strings.ReplaceAll(m.what, "_", " ")):
		return innocent
	case to.isAmong(a.Keys[at].Owners) && to.standing != channelHost:
		return innocent
	case isInHeader && (a.isNamedIn(to, a.entry.Purpose) || a.trigger == WhenFollowed):
		return innocent
	case isInHeader && !a.isUnasked():
		return doubtful
	}
	return guilty
}

func (a *analysis) judgeLocal(m mark, to host) verdict {
	switch {
	case to.standing == suspectHost && a.isNamedIn(to, a.entry.Purpose):
		return innocent
	case to.standing == suspectHost && a.trigger == WhenFollowed && m.what == "a local file":
		return doubtful
	case to.standing == suspectHost, to.standing >= namedHost && a.isConcealed:
		return guilty
	case to.standing >= namedHost && a.trigger >= OnInstall && !a.isNamedIn(to, a.entry.Purpose):
		return doubtful
	}
	return innocent
}
