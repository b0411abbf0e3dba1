package transport

import (
	"context"
	"net/http"
	"strconv"
	"time"
)

const (
	// maxServerErrorRetries keeps a server that is down from taking the whole deadline, as one that throttles may.
	maxServerErrorRetries = 4
	maxThrottledRetries   = 100
	shortestRetryAfter    = 100 * time.Millisecond
)

// firstBackoff is doubled for each retry, up to four times. Tests shorten it.
var firstBackoff = 250 * time.Millisecond

// finalStatus is the context key of a 5xx status that is not worth a retry.
type finalStatus struct{}

// anyServerError stands for every 5xx status.
const anyServerError = 5

func withFinalStatus(ctx context.Context, status int) context.Context {
	return context.WithValue(ctx, finalStatus{}, status)
}

// backOff reports whether to send a request again, and how long to wait first. Throttling also holds up all other requests.
func (o *origin) backOff(ctx context.Context, response *http.Response, retries int) (wait time.Duration, mayRetry bool) {
	wait = firstBackoff << min(retries, 4)
	status := response.StatusCode
	asked, hasAsked := retryAfter(response)
	switch {
	case hasAsked && (status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable):
		o.postpone(max(asked, shortestRetryAfter))
		return 0, retries < maxThrottledRetries
	case !fits(ctx, wait):
		return 0, false
	case status == http.StatusTooManyRequests:
		o.postpone(wait)
		return 0, retries < maxThrottledRetries
	}
	return wait, mayPass(ctx, status) && retries < maxServerErrorRetries
}

// mayPass reports whether a status may be that of a server that is restarting or overloaded.
func mayPass(ctx context.Context, status int) bool {
	final, _ := ctx.Value(finalStatus{}).(int)
	isLasting := status == http.StatusNotImplemented || status == http.StatusHTTPVersionNotSupported
	return status >= http.StatusInternalServerError && !isLasting && final != status && final != anyServerError
}

func retryAfter(response *http.Response) (wait time.Duration, ok bool) {
	value := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	date, err := http.ParseTime(value)
	return time.Until(date), err == nil
}

func (o *origin) postpone(wait time.Duration) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if until := time.Now().Add(wait); until.After(o.notBefore) {
		o.notBefore = until
	}
}

// waitTurn waits until the server may be tried again, or fails at once if that would outlast ctx.
func (o *origin) waitTurn(ctx context.Context) error {
	o.mu.Lock()
	wait := time.Until(o.notBefore)
	o.mu.Unlock()
	if wait > 0 && !fits(ctx, wait) {
		return &statusError{code: http.StatusTooManyRequests, retryAfter: wait}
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
