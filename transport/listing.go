package transport

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/toolfence/toolfence/catalog"
)

// silenceWait is how long to wait for an optional list from a server that ignores what it does not know.
const silenceWait = time.Second

func listMethod(kind catalog.Kind) string {
	if kind == catalog.Template {
		return "resources/templates/list"
	}
	return kind.ListKey() + "/list"
}

func (s *session) declares(kind catalog.Kind) bool {
	if kind == catalog.Template {
		kind = catalog.Resource
	}
	capability := s.hello.Get("capabilities").Get(kind.ListKey())
	return capability.Type() == catalog.Object || capability.IsTrue()
}

// failure is an error and the step that it happened in.
type failure struct {
	step string
	err  error
}

// listAll reads every list into c. Undeclared lists are asked for too, since some clients ask regardless.
func (s *session) listAll(ctx context.Context, c *catalog.Catalog) (failures []failure) {
	c.Connection.ProtocolVersion = s.revision
	if err := c.Add(s.hello); err != nil {
		return []failure{{step: stepHandshake, err: err}}
	}
	for _, kind := range s.listingOrder() {
		s.client.report("listing " + kind.ListKey())
		first, err := s.firstPage(ctx, kind)
		if err == nil && first.Exists() {
			err = s.listFrom(ctx, c, kind, first)
		}
		if err != nil {
			failures = append(failures, failure{step: listMethod(kind), err: err})
			if !isRefusal(err) || s.fault.happened() {
				break
			}
		}
	}
	return failures
}

// listingOrder puts tools and what was declared first, in case the server does not survive being asked for the rest.
func (s *session) listingOrder() []catalog.Kind {
	var expected, others []catalog.Kind
	for _, kind := range catalog.Lists() {
		if kind == catalog.Tool || s.declares(kind) {
			expected = append(expected, kind)
		} else {
			others = append(others, kind)
		}
	}
	return append(expected, others...)
}

// firstPage returns no page and no error if the server has no such list.
func (s *session) firstPage(ctx context.Context, kind catalog.Kind) (catalog.Value, error) {
	if s.declares(kind) && kind != catalog.Template {
		return s.page(ctx, kind, nil)
	}
	isOptional := kind != catalog.Tool
	pageCtx := ctx
	if isOptional && isTimeout(s.unknownMethodErr) {
		var cancel context.CancelFunc
		pageCtx, cancel = context.WithTimeout(ctx, silenceWait)
		defer cancel()
	}
	page, err := s.page(pageCtx, kind, nil)
	switch {
	case err == nil:
		return page, nil
	case isUnsupported(err), isOptional && ctx.Err() == nil && s.meansUnsupported(err):
		return catalog.Value{}, nil
	}
	return page, err
}

var unsupportedPhrases = []string{"not support", "unsupported", "not implemented", "unknown method"}

// meansUnsupported reports whether an error is this server's own way of saying "method not found".
func (s *session) meansUnsupported(err error) bool {
	usual := s.unknownMethodErr
	if rpc := rpcErrorIn(err); rpc != nil {
		if usualRPC := rpcErrorIn(usual); usualRPC != nil && usualRPC.Code == rpc.Code {
			return true
		}
		message := strings.ToLower(rpc.Message)
		return slices.ContainsFunc(unsupportedPhrases, func(phrase string) bool { return strings.Contains(message, phrase) })
	}
	if status, ok := errors.AsType[*statusError](err); ok {
		usualStatus, ok := errors.AsType[*statusError](usual)
		return ok && usualStatus.code == status.code && status.code != http.StatusTooManyRequests
	}
	if errors.Is(err, errNoList) {
		return errors.Is(usual, errNotStateless)
	}
	return (isHangUp(err) && isHangUp(usual)) || (isTimeout(err) && isTimeout(usual))
}

// isUnsupported reports whether the server answered that it has no such method.
func isUnsupported(err error) bool {
	refusal := rpcErrorIn(err)
	if refusal == nil {
		return false
	}
	return refusal.Code == jsonrpc.CodeMethodNotFound || strings.HasPrefix(strings.ToLower(refusal.Message), "method not found")
}
