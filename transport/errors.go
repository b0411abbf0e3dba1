package transport

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolfence/toolfence/catalog"
)

// Error says why part of a server was not read. Its text may quote the server, and may hold credentials.
type Error struct {
	// Code names the kind of cause, such as "timeout" or "unauthorized".
	Code    string
	Message string
	// Output is the end of a child's stderr, or the body of an HTTP error.
	Output string
	// Remedy is the next step.
	Remedy string
}

func (e *Error) Error() string { return e.Message }

// statusError is an HTTP response other than 2xx.
type statusError struct {
	code            int
	sentCredentials bool
	retryAfter      time.Duration
	// rpc is the JSON-RPC error in the body. If there is none, body holds its text.
	rpc  *jsonrpc.Error
	body string
}

func (e *statusError) Error() string {
	text := fmt.Sprintf("HTTP %d %s", e.code, http.StatusText(e.code))
	if e.rpc != nil {
		text += ": " + e.rpc.Message
	}
	return text
}

func (e *statusError) Unwrap() error {
	if e.rpc == nil {
		return nil
	}
	return e.rpc
}

// replyError is a reply that breaks the protocol.
type replyError struct{ cause error }

func (e *replyError) Error() string { return e.cause.Error() }

func badReply(cause error) error {
	if isLimit(cause) {
		return cause
	}
	return &replyError{cause}
}

// originError is an address outside the origin that the server tried to send the scan to.
type originError struct {
	address string
	// secure is the same address with https, if the scan began with https and this one is plain.
	secure string
}

func (e *originError) Error() string { return "the server pointed to another origin, " + e.address }

func otherOrigin(from, to *url.URL) error {
	withoutCredentials := url.URL{Scheme: to.Scheme, Host: to.Host, Path: to.Path}
	e := &originError{address: withoutCredentials.String()}
	if from.Scheme == "https" && to.Scheme != "https" {
		withoutCredentials.Scheme = "https"
		if to.Hostname() == from.Hostname() {
			withoutCredentials.Host = from.Host
		}
		e.secure = withoutCredentials.String()
	}
	return e
}

var errWebPage = errors.New("the server answered with an HTML page, not with MCP")

func is[T error](err error) bool {
	_, ok := errors.AsType[T](err)
	return ok
}

func isLimit(err error) bool { return is[*catalog.LimitError](err) }

// isFilterError tells the filters' own reasons for ending a stream from the stream's breaking off.
func isFilterError(err error) bool {
	return isLimit(err) || is[*replyError](err) || errors.Is(err, errLegacyStream)
}

// isRefusal reports whether the server answered a request, but not with what was asked for. The session
// can go on after a refusal.
func isRefusal(err error) bool {
	return is[*statusError](err) || is[*replyError](err) || errors.Is(err, errCursorLoop) || rpcErrorIn(err) != nil
}

// rpcErrorIn returns the error that the server sent. go-sdk wraps one of its own around a failed request.
func rpcErrorIn(err error) *jsonrpc.Error {
	if status, ok := errors.AsType[*statusError](err); ok {
		return status.rpc
	}
	if is[*url.Error](err) {
		return nil
	}
	rpc, _ := errors.AsType[*jsonrpc.Error](err)
	return rpc
}

// statusOf returns the HTTP status that an error stands for, or 0.
func statusOf(err error) int {
	if status, ok := errors.AsType[*statusError](err); ok {
		return status.code
	}
	return 0
}

// isTransient reports whether a request was neither served nor refused, and might be served another time.
func isTransient(err error) bool {
	return isTimeout(err) || mayPass(statusOf(err))
}

func isThrottled(err error) bool {
	status, ok := errors.AsType[*statusError](err)
	return ok && (status.code == http.StatusTooManyRequests || status.retryAfter > 0)
}

func isLoginWall(err error) bool {
	return statusOf(err) == http.StatusUnauthorized || statusOf(err) == http.StatusForbidden
}

// isBusy is true of throttling and of a 5xx status.
func isBusy(err error) bool { return isTransient(err) && !isTimeout(err) }

// failsEveryHandshake reports whether another kind of handshake would fail in the same way.
func failsEveryHandshake(err error) bool {
	if isLimit(err) || is[*originError](err) || is[*tls.CertificateVerificationError](err) {
		return true
	}
	network, ok := errors.AsType[*net.OpError](err)
	return ok && network.Op == "dial" && !network.Timeout()
}

func isHangUp(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, syscall.EPIPE) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, os.ErrClosed)
}

func isTimeout(err error) bool { return errors.Is(err, context.DeadlineExceeded) }

// isBlamedOnRequest reports whether an error blames the request, and not the server.
func isBlamedOnRequest(err error) bool {
	codes := []int64{
		jsonrpc.CodeInvalidRequest, jsonrpc.CodeMethodNotFound, jsonrpc.CodeInvalidParams,
		mcp.CodeHeaderMismatch, mcp.CodeUnsupportedProtocolVersion,
	}
	rpc := rpcErrorIn(err)
	return statusOf(err) == http.StatusBadRequest || rpc != nil && slices.Contains(codes, rpc.Code)
}
