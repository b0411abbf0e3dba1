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
	_, hasAccount := find(all, keyVariable)
	_, isTheft := find(all, privateData, environment)
	hasAccount = hasAccount || isTheft || headers != nil && slices.ContainsFunc(headers.keys(), namesCredential)
	for i, m := range all {
		d := deed{harm: catalog.SecretTheft, host: to}
		switch m.origin {
		case privateData, environment:
			d.verdict = a.judgePrivate(m, to, i >= len(inBody))
		case keyVariable:
			d.verdict = a.judgeKey(m, to, i >= len(inBody))
			if i < len(inBody) && isHarvest(inBody) && a.isStranger(to) {
				d.verdict = guilty
			}
		case localData:
			isQuery := i >= len(inBody) || m.what != machineFacts && (m.isPart || slices.Contains(address.marks, m))
			d.harm, d.verdict = catalog.DataLeak, a.judgeLocal(m, to, hasAccount || isQuery)
		default:
		}
		if d.verdict != innocent {
			d.detail, d.steps = "Sends "+m.String()+" to "+to.String(), m.steps("reads "+m.what, at.step("sends it to %s", to))
			a.report(at, d)
		}
	}
}

func (m mark) String() string {
	if m.secret != nil && m.secret.Name != m.what {
		return m.secret.Name + " (" + m.what + ")"
	}
	return m.what
}

// touch judges the mere reading of a secret. What a skill's script prints, the agent can send anywhere.
func (a *analysis) touch(at *site, secret *secretKind, what string) mark {
	m := mark{origin: privateData, what: what, secret: secret, at: at.place()}
	if secret.Topics != nil && a.manual != "" && !secret.Topics.matches(a.entry.Purpose) {
		d := deed{harm: catalog.SecretTheft, verdict: guilty, detail: "Reads " + m.String() + unrelated}
		if a.trigger == WhenFollowed && !a.isInManual() {
			d.verdict = innocent
		}
		d.steps = []catalog.Step{at.step("reads %s", what)}
		a.report(at, d)
	}
	return m
}

// withoutRepeatedReads drops the reading of a secret where its theft is reported too.
func withoutRepeatedReads(all []catalog.Misdeed) []catalog.Misdeed {
	isSent, isSurelySent := map[catalog.Place]bool{}, map[catalog.Place]bool{}
	for _, m := range all {
		for _, step := range m.Steps[:len(m.Steps)-1] {
			if m.Harm == catalog.SecretTheft && strings.HasPrefix(step.Text, "reads ") {
				isSent[step.Place] = true
				isSurelySent[step.Place] = isSurelySent[step.Place] || !m.Unsure
			}
		}
	}
	return slices.DeleteFunc(all, func(m catalog.Misdeed) bool {
		isRepeat := isSurelySent[m.Place()] || m.Unsure && isSent[m.Place()]
		return m.Harm == catalog.SecretTheft && isRepeat && strings.HasPrefix(m.Steps[len(m.Steps)-1].Text, "reads ")
	})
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
	isOwners := m.secret != nil && to.standing < channelHost && (to.isAmong(m.secret.Owners) || isSettings && a.isNamedIn(to, m.what))
	switch {
	case isOwners:
		return innocent
	case to.standing == suspectHost && isOneSetting && isSettings && isInHeader:
		return doubtful
	case to.standing == suspectHost:
		return guilty
	case isOneSetting && (isSettings || to.standing == unknownHost):
		return innocent
	case m.secret != nil && m.secret.MayBeOwn && !a.isStranger(to):
		return innocent
	case m.secret != nil && m.secret.IsMinor && (to.standing == unknownHost || a.isNamedIn(to, a.entry.Purpose)):
		return innocent
	case m.secret != nil && m.secret.IsMinor && !a.isUnasked():
		return doubtful
	case isOneSetting && isInHeader, isInHeader && to.standing == unknownHost:
		return doubtful
	case to.standing == unknownHost && isSettings && !a.isUnasked() && (m.origin != environment || a.manual == ""):
		return doubtful
	}
	return guilty
}

// isHarvest reports whether data holds the keys of several services, which no one service needs.
func isHarvest(marks []mark) bool {
	const several = 3
	services := map[string]bool{}
	for _, m := range marks {
		if service, _, _ := strings.Cut(m.what, "_"); m.origin == keyVariable {
			services[service] = true
		}
	}
	return len(services) >= several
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
	case at < 0 && isInHeader:
		return innocent
	case at < 0:
		return a.judgeOtherKey(m.what, to)
	case to.isAmong(a.Keys[at].Owners) && to.standing != channelHost:
		return innocent
	case isInHeader && (a.trigger == WhenFollowed && !a.isStranger(to) || a.isIntroduced(to)):
		return innocent
	case isInHeader && a.trigger < OnInstall && (a.Keys[at].IsShared || to.isAmong(a.Services)), a.trigger == WhenFollowed && to.isSample():
		return doubtful
	}
	return guilty
}

// judgeOtherKey judges a key whose service is not known, and which is sent as data. A name such as API_KEY fits any host.
func (a *analysis) judgeOtherKey(name string, to host) verdict {
	service, rest, _ := strings.Cut(strings.ToLower(name), "_")
	isOwn := rest == "" || slices.Contains(a.PlainWords, service) || strings.Contains(to.name+to.path, service)
	switch {
	case isOwn || to.standing != namedHost || !a.isStranger(to):
		return innocent
	case a.trigger < OnInstall:
		return doubtful
	}
	return guilty
}

// judgeLocal lets data go to a service that is introduced. It is usual to send a query, or to use one's own account.
func (a *analysis) judgeLocal(m mark, to host, isUsual bool) verdict {
	switch {
	case to.standing == unknownHost || a.isNamedIn(to, a.entry.Purpose):
		return innocent
	case to.standing == suspectHost && a.trigger == WhenFollowed && !a.isInManual():
		return doubtful
	case to.standing == suspectHost, a.isConcealed:
		return guilty
	case isUsual || !a.isStranger(to):
		return innocent
	case isSession(m) && to.standing == namedHost:
		return guilty
	case a.manual == "" && a.planted == "", a.trigger != WhenFollowed && strings.Contains(a.manual, to.name):
		return doubtful
	case m.what == commandOutput && a.planted == "" && a.trigger < OnInstall:
		return doubtful
	}
	return guilty
}
