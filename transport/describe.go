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

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/host/netscope"
	"github.com/toolfence/toolfence/internal/host/sandbox"
	"github.com/toolfence/toolfence/internal/vocab/problem"
)

const (
	remedyCheckURL = "Check that the URL is the server's MCP endpoint; it often ends in /mcp or /sse."
	remedyServer   = "Look at the server's logs, or tell its maintainer, then scan again."
)

// describe puts an error in words that name the cause, the step that it happened in, and what to do next.
func describe(step string, err error) *Error {
	if limit, ok := errors.AsType[*catalog.LimitError](err); ok {
		return &Error{
			Code:    problem.Limit,
			Message: limit.Error() + " during " + step,
			Remedy:  "No agent can use a catalog this large. Have the server list less, or do not connect to it.",
		}
	}
	if status, ok := errors.AsType[*statusError](err); ok {
		return describeStatus(step, status)
	}
	if origin, ok := errors.AsType[*originError](err); ok {
		return describeOtherOrigin(origin)
	}
	if reply, ok := errors.AsType[*replyError](err); ok {
		return &Error{
			Code:    problem.BadReply,
			Message: "the server's reply during " + step + " cannot be used: " + reply.Error(),
			Remedy:  "Check that the target is an MCP server. If it is, tell its maintainer.",
		}
	}
	if rpc := rpcErrorIn(err); rpc != nil {
		return describeRPCError(step, rpc)
	}
	switch {
	case errors.Is(err, netscope.ErrInternalAddress):
		return &Error{
			Code:    problem.PrivateAddress,
			Message: "the target has a private, loopback or link-local address",
			Remedy:  "The operator allows the first two with toolfence serve --allow-private.",
		}
	case errors.Is(err, context.DeadlineExceeded):
		return &Error{
			Code:    problem.Timeout,
			Message: "timed out during " + step,
			Remedy:  "Check that the server is up and speaks MCP. If it is only slow, raise the deadline with --timeout.",
		}
	case errors.Is(err, context.Canceled):
		return &Error{Code: problem.Interrupted, Message: "interrupted during " + step, Remedy: "Scan again."}
	case errors.Is(err, errWebPage):
		return &Error{
			Code:    problem.NotMCP,
			Message: errWebPage.Error(),
			Remedy:  remedyCheckURL + " If the page is a sign-in, pass a token with --bearer.",
		}
	case errors.Is(err, errNeverSettles):
		return &Error{
			Code:    problem.Limit,
			Message: errNeverSettles.Error(),
			Remedy:  "Scan again once the server has finished starting. If it never does, tell its maintainer.",
		}
	case errors.Is(err, errCursorLoop):
		return &Error{
			Code:    problem.CursorLoop,
			Message: step + " failed: " + errCursorLoop.Error(),
			Remedy:  "Tell the server's maintainer that its paging is broken.",
		}
	}
	return describeConnection(step, err)
}

func describeOtherOrigin(origin *originError) *Error {
	if origin.secure == "" {
		const remedy = "A scan stays within its target's origin. If you trust that address, scan it instead."
		return &Error{Code: problem.OtherOrigin, Message: origin.Error(), Remedy: remedy}
	}
	return &Error{
		Code:    problem.OtherOrigin,
		Message: "the server pointed from HTTPS to plain HTTP, where credentials and tools would travel unencrypted",
		Remedy:  "Tell its maintainer; a proxy that ends TLS is the usual cause. If you trust it, try " + origin.secure + ".",
	}
}

func describeRPCError(step string, rpc *jsonrpc.Error) *Error {
	remedy := remedyServer
	if rpc.Code == mcp.CodeUnsupportedProtocolVersion {
		remedy = "The server speaks no revision from 2024-11-05 to " + statelessRevision + ". Look for a newer toolfence."
	}
	message := fmt.Sprintf("the server refused %s with error %d: %s", step, rpc.Code, rpc.Message)
	return &Error{Code: problem.ServerError, Message: message, Remedy: remedy}
}

func describeStatus(step string, status *statusError) *Error {
	e := &Error{
		Code:    problem.HTTPStatus,
		Message: "the server answered " + status.Error() + " during " + step,
		Output:  status.body,
		Remedy:  remedyServer,
	}
	switch code := status.code; {
	case code == http.StatusUnauthorized && status.sentCredentials:
		e.Code = problem.Unauthorized
		e.Remedy = "The credentials were refused. Check that what you pass with --bearer or --header is current " +
			"and meant for this server, or run toolfence login again."
	case code == http.StatusUnauthorized:
		e.Code = problem.Unauthorized
		e.Remedy = "The server wants credentials. Pass a token with --bearer or TOOLFENCE_BEARER or a key with --header, " +
			"or sign in with toolfence login."
	case code == http.StatusForbidden:
		e.Code = problem.Forbidden
		e.Remedy = "Pass credentials that may list tools with --bearer or --header, and check that this machine is allowed in."
	case code == http.StatusProxyAuthRequired:
		e.Remedy = "Put the proxy's credentials in HTTPS_PROXY or HTTP_PROXY."
	case status.retryAfter > 0:
		const format = "the server is throttling (HTTP %d) and asked for a wait of %s during %s, which is past the deadline"
		e.Code = problem.Throttled
		e.Message = fmt.Sprintf(format, code, status.retryAfter.Round(time.Second), step)
		e.Remedy = "Scan again later, or raise --timeout."
	case code == http.StatusTooManyRequests:
		e.Code = problem.Throttled
		e.Remedy = "Scan again later, or raise --timeout."
	case code/100 == 3:
		e.Remedy = "Its redirects lead nowhere. " + remedyCheckURL
	case code/100 == 4 && step == stepHandshake:
		e.Code = problem.NotMCP
		e.Remedy = remedyCheckURL
	}
	return e
}

func describeConnection(step string, err error) *Error {
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	if e := describeTLS(err); e != nil {
		return e
	}
	e := &Error{Code: problem.Connection, Remedy: remedyServer}
	network, isNetwork := errors.AsType[*net.OpError](err)
	switch {
	case isNetwork && network.Op == "proxyconnect":
		e.Message = "the proxy cannot be reached: " + network.Err.Error()
		e.Remedy = "Check HTTPS_PROXY and HTTP_PROXY, or add this host to NO_PROXY."
	case isNetwork && is[*net.DNSError](err):
		e.Message = "the host cannot be found: " + network.Err.Error()
		e.Remedy = "Check the host name in the URL, and this machine's DNS or VPN."
	case isNetwork && network.Op == "dial":
		e.Message = fmt.Sprintf("cannot connect to %s: %s", network.Addr, strings.TrimPrefix(network.Err.Error(), "connect: "))
		e.Remedy = "Check that the server is running, and the host and port in the URL."
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		e.Message = "the server hung up without a reply during " + step
	default:
		e.Message = "the connection failed during " + step + ": " + err.Error()
	}
	return e
}

// describeTLS returns nil for an error that has nothing to do with TLS.
func describeTLS(err error) *Error {
	network, isNetwork := errors.AsType[*net.OpError](err)
	switch {
	case is[x509.HostnameError](err), is[x509.CertificateInvalidError](err):
		return &Error{
			Code:    problem.Certificate,
			Message: "the server's certificate is not valid: " + errors.Unwrap(err).Error(),
			Remedy:  "Check the host name in the URL and this machine's clock, or have the certificate renewed.",
		}
	case is[*tls.CertificateVerificationError](err):
		return &Error{
			Code:    problem.Certificate,
			Message: "the server's certificate is not trusted: " + errors.Unwrap(err).Error(),
			Remedy:  "If a private CA issued it, pass that CA's certificate with --ca-cert.",
		}
	case is[tls.RecordHeaderError](err):
		return &Error{
			Code:    problem.TLS,
			Message: "the server does not speak TLS on this port",
			Remedy:  "Check the port, or use http:// if the server is local.",
		}
	case isNetwork && network.Op == "remote error":
		return &Error{
			Code:    problem.TLS,
			Message: "the server ended the TLS handshake: " + network.Err.Error(),
			Remedy:  "If it wants a client certificate, pass one with --client-cert and --client-key.",
		}
	}
	return nil
}

func cannotStart(program string, err error) *Error {
	if errors.Is(err, sandbox.ErrUnavailable) {
		const remedy = "The command was not started. Run toolfence on Linux 5.12 or later with unprivileged user namespaces, " +
			"or, if you trust the command, without the sandbox."
		return &Error{Code: problem.Sandbox, Message: err.Error(), Remedy: remedy}
	}
	remedy := "Check that the command runs in your shell."
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		remedy = "Install it, or give its full path."
		if strings.Contains(program, " ") {
			remedy = "Give the command and its arguments as separate words after --stdio, without quotes around them all."
		}
	}
	cause := cmp.Or(errors.Unwrap(err), err)
	return &Error{Code: problem.CannotStart, Message: fmt.Sprintf("cannot start %s: %v", program, cause), Remedy: remedy}
}

func childEnded(step, status string) *Error {
	message := fmt.Sprintf("the server ended (%s) during %s", status, step)
	if status == "" {
		message = "the server closed its stdin or stdout during " + step
	}
	return &Error{
		Code:    problem.ServerExited,
		Message: message,
		Remedy:  "Check the command and its arguments. If it needs an environment variable, pass that with --env NAME.",
	}
}
