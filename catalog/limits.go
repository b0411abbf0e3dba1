package catalog

import "fmt"

// The limits on what one server or catalog file may send. Sizes count bytes after decompression.
const (
	MaxReplyBytes  = 32 << 20
	MaxServerBytes = 64 << 20
	MaxPages       = 1000
	MaxItems       = 50_000
	maxDepth       = 200
)

// LimitError reports input past one of the limits.
type LimitError struct {
	// Limit is the limit in words, such as "32 MiB a reply".
	Limit string
}

func (e *LimitError) Error() string { return "the limit of " + e.Limit + " was passed" }

// One error for each limit.
var (
	ErrReplyTooLarge  = &LimitError{fmt.Sprintf("%d MiB a reply", MaxReplyBytes>>20)}
	ErrServerTooLarge = &LimitError{fmt.Sprintf("%d MiB a server", MaxServerBytes>>20)}
	ErrTooManyPages   = &LimitError{"1,000 pages"}
	errTooManyItems   = &LimitError{"50,000 items"}
	errTooDeep        = &LimitError{fmt.Sprintf("%d levels of nesting", maxDepth)}
)
