package transport

import (
	"context"
	"net/http"
	"strconv"
	"time"
)

const (
	// The first two keep a server that is down from taking the whole deadline, as one that throttles may.
	maxInternalErrorRetries = 3
	maxGatewayErrorRetries  = 5
	maxThrottledRetries     = 100
	shortestRetryAfter      = 100 * time.Millisecond
)

// firstBackoff is doubled for each retry, up to four times. Tests shorten it.
var firstBackoff = 250 * time.Millisecond

// persistence says which failures of a request are worth a retry. It travels in the request's context.
type persistence int

const (
	retriesAll persistence = iota
	// doubtsInternalErrors tries once more after a 500, which is how some servers answer a method that they lack.
	doubtsInternalErrors
	// retriesThrottling is for a request that may have had its effect, or whose failure tells enough.
	retriesThrottling
	// retriesNothing is for a request that a scan can do without, and that must not hold up the others.
	retriesNothing
)

type persistenceKey struct{}

func (p persistence) in(ctx context.Context) context.Context {
	return context.WithValue(ctx, persistenceKey{}, p)
}

func persistenceOf(ctx context.Context) persistence {
	if p, isSet := ctx.Value(persistenceKey{}).(persistence); isSet {
		return p
	}
	return retriesAll
}

// retriesAfter returns how often a request is sent again after a status, which is 0 for a connection that was dropped.
func (p persistence) retriesAfter(status int) int {
	switch {
	case p == retriesNothing:
		return 0
	case status == http.StatusTooManyRequests:
		return maxThrottledRetries
	case p == retriesThrottling:
		return 0
	case status == 0, status == http.StatusInternalServerError && p == doubtsInternalErrors:
		return 1
	case status == http.StatusInternalServerError:
		return maxInternalErrorRetries
	case mayPass(status):
		return maxGatewayErrorRetries
	}
	return 0
}

// mayPass reports whether a status may be that of a server that is restarting or overloaded.
func mayPass(status int) bool {
	isLasting := status == http.StatusNotImplemented || status == http.StatusHTTPVersionNotSupported
	return status == http.StatusTooManyRequests || status >= http.StatusInternalServerError && !isLasting
}

// backOff reports whether to send a request again, and how long to wait first. Throttling also holds up all other requests.
func (o *origin) backOff(ctx context.Context, response *http.Response, retries int) (wait time.Duration, mayRetry bool) {
	status := response.StatusCode
	asked, hasAsked := retryAfter(response)
	if hasAsked && status == http.StatusServiceUnavailable {
		status = http.StatusTooManyRequests
	}
	wait = firstBackoff << min(retries, 4)
	switch {
	case retries >= persistenceOf(ctx).retriesAfter(status):
		return 0, false
	case status == http.StatusTooManyRequests && hasAsked:
		o.postpone(max(asked, shortestRetryAfter), response.StatusCode)
		return 0, true
	case !fits(ctx, wait):
		return 0, false
	case status == http.StatusTooManyRequests:
		o.postpone(wait, status)
		return 0, true
	}
	return wait, true
}

func retryAfter(response *http.Response) (wait time.Duration, ok bool) {
	value := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	date, err := http.ParseTime(value)
	return time.Until(date), err == nil
}

func (o *origin) postpone(wait time.Duration, status int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if until := time.Now().Add(wait); until.After(o.notBefore) {
		o.notBefore, o.throttledBy = until, status
	}
}

// waitTurn waits until the server may be tried again, or fails at once if that would outlast ctx.
func (o *origin) waitTurn(ctx context.Context) error {
	o.mu.Lock()
	wait, status := time.Until(o.notBefore), o.throttledBy
	o.mu.Unlock()
	if wait > 0 && !fits(ctx, wait) {
		return &statusError{code: status, retryAfter: wait}
	}
	return sleep(ctx, wait)
}

// fits reports whether a wait ends before the deadline.
func fits(ctx context.Context, wait time.Duration) bool {
	deadline, ok := ctx.Deadline()
	return !ok || wait < time.Until(deadline)
}

// leavingHalf shortens a wait that a scan can do without, so that half of a short deadline is left for what matters.
func leavingHalf(ctx context.Context, wait time.Duration) time.Duration {
	if deadline, ok := ctx.Deadline(); ok {
		return min(wait, time.Until(deadline)/2)
	}
	return wait
}

func sleep(ctx context.Context, wait time.Duration) error {
	if wait <= 0 {
		return nil
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(wait):
		return nil
	}
}
