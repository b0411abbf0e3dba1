package report

import (
	"fmt"
	"strings"
)

// Severity ranks a finding. A greater value is worse.
type Severity uint8

// The severities, mildest first. The zero value is none of them.
const (
	Info Severity = iota + 1
	Low
	Medium
	High
	Critical
)

var severityNames = [...]string{Info: "info", Low: "low", Medium: "medium", High: "high", Critical: "critical"}

// Severities returns every severity, worst first.
func Severities() []Severity { return []Severity{Critical, High, Medium, Low, Info} }

func (s Severity) String() string {
	if s > Critical {
		return ""
	}
	return severityNames[s]
}

// MarshalText implements encoding.TextMarshaler.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText accepts the name of a severity in any letter case.
func (s *Severity) UnmarshalText(text []byte) error {
	for _, severity := range Severities() {
		if strings.EqualFold(string(text), severity.String()) {
			*s = severity
			return nil
		}
	}
	return fmt.Errorf("%q is not a severity: use critical, high, medium, low or info", text)
}

// Threshold is the severity from which findings fail a scan. Its zero value is off.
type Threshold Severity

// Fails reports whether a finding of this severity fails the scan.
func (t Threshold) Fails(s Severity) bool { return t != 0 && s >= Severity(t) }

func (t Threshold) String() string {
	if t == 0 {
		return "off"
	}
	return Severity(t).String()
}

// MarshalText implements encoding.TextMarshaler.
func (t Threshold) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText accepts "off" or the name of a severity.
func (t *Threshold) UnmarshalText(text []byte) error {
	if strings.EqualFold(string(text), "off") {
		*t = 0
	} else if err := (*Severity)(t).UnmarshalText(text); err != nil {
		return fmt.Errorf("%q is not a level: use critical, high, medium, low, info or off", text)
	}
	return nil
}

// Counts is the number of findings of each severity.
type Counts struct {
	Critical int `json:"critical"`
	High     int `json:"high"`
	Medium   int `json:"medium"`
	Low      int `json:"low"`
	Info     int `json:"info"`
}

func (c *Counts) slot(s Severity) *int {
	switch s {
	case Critical:
		return &c.Critical
	case High:
		return &c.High
	case Medium:
		return &c.Medium
	case Low:
		return &c.Low
	}
	return &c.Info
}

// Of returns the number of findings of one severity.
func (c Counts) Of(s Severity) int { return *c.slot(s) }

// Failing returns the number of findings that fail a scan at the threshold.
func (c Counts) Failing(t Threshold) int {
	total := 0
	for _, severity := range Severities() {
		if t.Fails(severity) {
			total += c.Of(severity)
		}
	}
	return total
}

func (c *Counts) add(findings []Finding) {
	for i := range findings {
		*c.slot(findings[i].Severity)++
	}
}
