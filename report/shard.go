package report

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

const maxShards = 10_000

// Shard is one of the parts that a fleet was divided into. Index counts from 1.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// ParseShard reads a shard written as 2/3.
func ParseShard(text string) (Shard, error) {
	index, count, _ := strings.Cut(text, "/")
	var s Shard
	// What is no number comes out as 0, which is not valid.
	s.Index, _ = strconv.Atoi(index)
	s.Count, _ = strconv.Atoi(count)
	if !s.IsValid() {
		return s, errors.New("give I/N, such as 2/3, with I from 1 to N and N at most 10,000")
	}
	return s, nil
}

// IsValid reports whether there can be such a shard.
func (s Shard) IsValid() bool { return 1 <= s.Index && s.Index <= s.Count && s.Count <= maxShards }

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }
