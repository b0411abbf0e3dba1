// Package flagvalue parses the values that flags, and their defaults in toolfence.yaml, take.
package flagvalue

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/toolfence/toolfence/report"
)

// parseDays reads a whole number of days, such as 90d.
func parseDays(text string) (days int, ok bool) {
	digits, hasUnit := strings.CutSuffix(text, "d")
	number, err := strconv.ParseUint(digits, 10, 15) // about 90 years at most
	return int(number), hasUnit && err == nil
}

// Duration is a positive time. A bare number is seconds.
type Duration time.Duration

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	spelled := string(text)
	if _, err := strconv.ParseFloat(spelled, 64); err == nil {
		spelled += "s"
	} else if days, ok := parseDays(spelled); ok {
		spelled = strconv.Itoa(24*days) + "h"
	}
	duration, err := time.ParseDuration(spelled)
	if err != nil || duration <= 0 {
		return errors.New("give a time such as 30s or 2m")
	}
	*d = Duration(duration)
	return nil
}

// ParseAge reads a Duration that has a unit. A bare number would be seconds, and is likelier meant as days.
func ParseAge(text string) (age time.Duration, ok bool) {
	err := (*Duration)(&age).UnmarshalText([]byte(text))
	return age, err == nil && strings.Trim(text, "0123456789. ") != ""
}

// Score is a number from 0 to 100.
type Score int

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Score) UnmarshalText(text []byte) error {
	number, err := strconv.Atoi(string(text))
	if err != nil || number < 0 || number > 100 {
		return errors.New("give a score from 0 to 100")
	}
	*s = Score(number)
	return nil
}

// Jobs is a number of targets to scan at once.
type Jobs int

// UnmarshalText implements encoding.TextUnmarshaler.
func (j *Jobs) UnmarshalText(text []byte) error {
	number, err := strconv.Atoi(string(text))
	if err != nil || number < 1 || number > 1000 {
		return errors.New("give a number from 1 to 1000")
	}
	*j = Jobs(number)
	return nil
}

// Shard is written I/N.
type Shard report.Shard

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Shard) UnmarshalText(text []byte) error {
	shard, err := report.ParseShard(string(text))
	*s = Shard(shard)
	return err
}

// OnlyRiskyDrift is written risky if it is true, and all if not.
type OnlyRiskyDrift bool

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *OnlyRiskyDrift) UnmarshalText(text []byte) error {
	switch {
	case strings.EqualFold(string(text), "risky"):
		*d = true
	case strings.EqualFold(string(text), "all"):
		*d = false
	default:
		return errors.New("give all or risky")
	}
	return nil
}

// Expiry is the last day of an approval, or "" for none.
type Expiry string

// UnmarshalText implements encoding.TextUnmarshaler.
func (e *Expiry) UnmarshalText(text []byte) error {
	spelled := string(text)
	today := time.Now().UTC()
	if days, ok := parseDays(spelled); ok {
		*e = Expiry(today.AddDate(0, 0, days).Format(time.DateOnly))
		return nil
	}
	if spelled == "never" {
		*e = ""
		return nil
	}
	if _, err := time.Parse(time.DateOnly, spelled); err != nil || spelled < today.Format(time.DateOnly) {
		return errors.New("give a date that has not passed, written as 2027-06-30; or days, as 90d; or never")
	}
	*e = Expiry(spelled)
	return nil
}
