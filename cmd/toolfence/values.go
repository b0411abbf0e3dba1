package main

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/toolfence/toolfence/report"
)

// deadline is a positive duration. A bare number is seconds.
type deadline time.Duration

func (d *deadline) UnmarshalText(text []byte) error {
	spelled := string(text)
	if _, err := strconv.ParseFloat(spelled, 64); err == nil {
		spelled += "s"
	}
	if days, err := strconv.ParseUint(strings.TrimSuffix(spelled, "d"), 10, 15); err == nil {
		spelled = strconv.FormatUint(24*days, 10) + "h"
	}
	duration, err := time.ParseDuration(spelled)
	if err != nil || duration <= 0 {
		return errors.New("give a time such as 30s or 2m")
	}
	*d = deadline(duration)
	return nil
}

type score int

func (s *score) UnmarshalText(text []byte) error {
	number, err := strconv.Atoi(string(text))
	if err != nil || number < 0 || number > 100 {
		return errors.New("give a score from 0 to 100")
	}
	*s = score(number)
	return nil
}

type jobCount int

func (j *jobCount) UnmarshalText(text []byte) error {
	number, err := strconv.Atoi(string(text))
	if err != nil || number < 1 || number > 1000 {
		return errors.New("give a number from 1 to 1000")
	}
	*j = jobCount(number)
	return nil
}

// shardFlag holds nil unless the flag was given.
type shardFlag struct{ part *report.Shard }

func (s *shardFlag) UnmarshalText(text []byte) error {
	shard, err := report.ParseShard(string(text))
	s.part = &shard
	return err
}

type driftMode struct{ onlyRisky bool }

func (d *driftMode) UnmarshalText(text []byte) error {
	if d.onlyRisky = strings.EqualFold(string(text), "risky"); !d.onlyRisky && !strings.EqualFold(string(text), "all") {
		return errors.New("give all or risky")
	}
	return nil
}

// expiry is the last day of an approval, or "" for none.
type expiry string

func (e *expiry) UnmarshalText(text []byte) error {
	today := time.Now().UTC()
	count, isDays := strings.CutSuffix(string(text), "d")
	if days, err := strconv.ParseUint(count, 10, 15); isDays && err == nil {
		*e = expiry(today.AddDate(0, 0, int(days)).Format(time.DateOnly))
		return nil
	}
	if string(text) == "never" {
		*e = ""
		return nil
	}
	if _, err := time.Parse(time.DateOnly, string(text)); err != nil || string(text) < today.Format(time.DateOnly) {
		return errors.New("give a date that has not passed, written as 2027-06-30; or days, as 90d; or never")
	}
	*e = expiry(text)
	return nil
}
