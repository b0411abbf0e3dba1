package transport

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os/exec"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/host/netscope"
	"github.com/toolfence/toolfence/internal/host/sandbox"
)

const (
	remedyCheckURL = "Check that the URL is the server's MCP endpoint; it often ends in /mcp or /sse."
	remedyServer   = "Look at the server's logs, or tell its maintainer, then scan again."
)

// describe puts a failure in words that name the cause and the next step.
func describe(f failure) *Error {
	during := " during " + f.step
	if limit, ok := errors.AsType[*catalog.LimitError](f.err); ok {
		return &Error{Code: "limit", Message: limit.Error() + during, Remedy: "No agent can use a catalog this large. Have the server list less, or do not connect to it."}
	}
	if status, ok := errors.AsType[*statusError](f.err); ok {
		return describeStatus(status, during)
	}
	if origin, ok := errors.AsType[*originError](f.err); ok {
		return &Error{Code: "other-origin", Message: origin.Error(), Remedy: "A scan stays within its target's origin. If you trust that address, scan it instead."}
	}
	if reply, ok := errors.AsType[*replyError](f.err); ok {
		return &Error{Code: "bad-reply", Message: "the server's reply" + during + " cannot be used: " + reply.Error(), Remedy: "Check that the target is an MCP server. If it is, tell its maintainer."}
	}
	if rpc := rpcErrorIn(f.err); rpc != nil {
		problem := &Error{Code: "server-error", Message: fmt.Sprintf("the server refused %s with error %d: %s", f.step, rpc.Code, rpc.Message), Remedy: remedyServer}
		if rpc.Code == mcp.CodeUnsupportedProtocolVersion {
			problem.Remedy = "The server speaks no revision from 2024-11-05 to " + statelessRevision + ". Look for a newer toolfence."
		}
		return problem
	}
	switch {
	case errors.Is(f.err, netscope.ErrTooDeep):
		return &Error{Code: "private-address", Message: "the target has a private, loopback or link-local address", Remedy: "The operator allows the first two with toolfence serve --allow-private."}
	case errors.Is(f.err, context.DeadlineExceeded):
		return &Error{Code: "timeout", Message: "timed out" + during, Remedy: "Check that the server is up and speaks MCP. If it is only slow, raise the deadline with --timeout."}
	case errors.Is(f.err, context.Canceled):
		return &Error{Code: "interrupted", Message: "interrupted" + during, Remedy: "Scan again."}
	case errors.Is(f.err, errWebPage):
		return &Error{Code: "not-mcp", Message: errWebPage.Error(), Remedy: remedyCheckURL + " If the page is a sign-in, pass a token with --bearer."}
	case errors.Is(f.err, errCursorLoop):
		return &Error{Code: "cursor-loop", Message: f.step + " failed: " + errCursorLoop.Error(), Remedy: "Tell the server's maintainer that its paging is broken."}
	}
	return describeConnection(f.err, during)
}

func describeStatus(status *statusError, during string) *Error {
	problem := &Error{Code: "http-status", Message: "the server answered " + status.Error() + during, Output: status.body, Remedy: remedyServer}
	switch code := status.code; {
	case code == http.StatusUnauthorized && status.sentCredentials:
		problem.Code, problem.Remedy = "unauthorized", "The credentials were refused. Check that what you pass with --bearer or --header is current and meant for this server, or run toolfence login again."
	case code == http.StatusUnauthorized:
		problem.Code, problem.Remedy = "unauthorized", "The server wants credentials. Pass a token with --bearer or TOOLFENCE_BEARER or a key with --header, or sign in with toolfence login."
	case code == http.StatusForbidden:
		problem.Code, problem.Remedy = "forbidden", "Pass credentials that may list tools with --bearer or --header, and check that this machine is allowed in."
	case code == http.StatusProxyAuthRequired:
		problem.Remedy = "Put the proxy's credentials in HTTPS_PROXY or HTTP_PROXY."
	case code == http.StatusTooManyRequests && status.retryAfter > 0:
		problem.Code, problem.Remedy = "throttled", "Scan again later, or raise --timeout."
		problem.Message = fmt.Sprintf("the server is throttling (HTTP 429 or 503) and asked for a wait of %s%s, which is past the deadline", status.retryAfter.Round(time.Second), during)
	case code == http.StatusTooManyRequests:
		problem.Code, problem.Remedy = "throttled", "Scan again later."
	case code/100 == 3:
		problem.Remedy = "Its redirects lead nowhere. " + remedyCheckURL
	case code/100 == 4 && during == " during "+stepHandshake:
		problem.Code, problem.Remedy = "not-mcp", remedyCheckURL
	}
	return problem
}

func isCertificateError(err error) bool { return is[*tls.CertificateVerificationError](err) }

func describeConnection(err error, during string) *Error {
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	network, isNetwork := errors.AsType[*net.OpError](err)
	switch {
	case is[x509.HostnameError](err), is[x509.CertificateInvalidError](err):
		return &Error{Code: "certificate", Message: "the server's certificate is not valid: " + errors.Unwrap(err).Error(), Remedy: "Check the host name in the URL and this machine's clock, or have the certificate renewed."}
	case isCertificateError(err):
		return &Error{Code: "certificate", Message: "the server's certificate is not trusted: " + errors.Unwrap(err).Error(), Remedy: "If a private CA issued it, pass that CA's certificate with --ca-cert."}
	case is[tls.RecordHeaderError](err):
		return &Error{Code: "tls", Message: "the server does not speak TLS on this port", Remedy: "Check the port, or use http:// if the server is local."}
	case isNetwork && network.Op == "remote error":
		return &Error{Code: "tls", Message: "the server ended the TLS handshake: " + network.Err.Error(), Remedy: "If it wants a client certificate, pass one with --client-cert and --client-key."}
	case isNetwork && network.Op == "proxyconnect":
		return &Error{Code: "connection", Message: "the proxy cannot be reached: " + network.Err.Error(), Remedy: "Check HTTPS_PROXY and HTTP_PROXY, or add this host to NO_PROXY."}
	case is[*net.DNSError](err):
		return &Error{Code: "connection", Message: "the host cannot be found: " + network.Err.Error(), Remedy: "Check the host name in the URL, and this machine's DNS or VPN."}
	case isNetwork && network.Op == "dial":
		return &Error{Code: "connection", Message: fmt.Sprintf("cannot connect to %s: %s", network.Addr, strings.TrimPrefix(network.Err.Error(), "connect: ")), Remedy: "Check that the server is running, and the host and port in the URL."}
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return &Error{Code: "connection", Message: "the server hung up without a reply" + during, Remedy: remedyServer}
	}
	return &Error{Code: "connection", Message: "the connection failed" + during + ": " + err.Error(), Remedy: remedyServer}
}

func cannotStart(program string, err error) *Error {
	if errors.Is(err, sandbox.ErrUnavailable) {
		return &Error{Code: "sandbox", Message: err.Error(), Remedy: "The command was not started. Run toolfence on Linux 5.12 or later with unprivileged user namespaces, or, if you trust the command, without the sandbox."}
	}
	problem := &Error{Code: "cannot-start", Message: fmt.Sprintf("cannot start %s: %v", program, cmp.Or(errors.Unwrap(err), err)), Remedy: "Check that the command runs in your shell."}
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		problem.Remedy = "Install it, or give its full path."
		if strings.Contains(program, " ") {
			problem.Remedy = "Give the command and its arguments as separate words after --stdio, without quotes around them all."
		}
	}
	return problem
}

func childEnded(step, status string) *Error {
	message := fmt.Sprintf("the server ended (%s) during %s", status, step)
	if status == "" {
		message = "the server closed its stdin or stdout during " + step
	}
	return &Error{Code: "server-exited", Message: message, Remedy: "Check the command and its arguments. If it needs an environment variable, pass that with --env NAME."}
}
