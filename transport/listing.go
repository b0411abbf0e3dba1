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
		return []failure{{stepHandshake, err}}
	}
	kinds := catalog.Lists()
	// What was promised comes first, in case the server does not survive being asked for the rest.
	slices.SortStableFunc(kinds, func(a, b catalog.Kind) int { return s.urgency(b) - s.urgency(a) })
	for _, kind := range kinds {
		s.client.report("listing " + kind.ListKey())
		first, err := s.firstPage(ctx, kind)
		if err == nil && first.Exists() {
			err = s.listFrom(ctx, c, kind, first)
		}
		if err != nil {
			if failures = append(failures, failure{listMethod(kind), err}); !isRefusal(err) || s.fault.or(nil) != nil {
				break
			}
		}
	}
	return failures
}

func (s *session) urgency(kind catalog.Kind) int {
	if kind == catalog.Tool || s.declares(kind) {
		return 1
	}
	return 0
}

// firstPage returns no page and no error if the server has no such list.
func (s *session) firstPage(ctx context.Context, kind catalog.Kind) (catalog.Value, error) {
	if s.declares(kind) && kind != catalog.Template {
		return s.page(ctx, kind, nil)
	}
	patience := ctx
	if kind != catalog.Tool && errors.Is(s.unknownMethodErr, context.DeadlineExceeded) {
		var cancel context.CancelFunc
		patience, cancel = context.WithTimeout(ctx, silenceWait)
		defer cancel()
	}
	page, err := s.page(patience, kind, nil)
	if isUnsupported(err) || err != nil && ctx.Err() == nil && kind != catalog.Tool && s.meansUnsupported(err) {
		return catalog.Value{}, nil
	}
	return page, err
}

// meansUnsupported reports whether an error is this server's own way of saying "method not found".
func (s *session) meansUnsupported(err error) bool {
	usual, rpc := s.unknownMethodErr, rpcErrorIn(err)
	status, isStatus := errors.AsType[*statusError](err)
	switch {
	case rpc != nil:
		message, usualRPC := strings.ToLower(rpc.Message), rpcErrorIn(usual)
		return usualRPC != nil && usualRPC.Code == rpc.Code ||
			slices.ContainsFunc([]string{"not support", "unsupported", "not implemented", "unknown method"}, func(words string) bool { return strings.Contains(message, words) })
	case isStatus:
		usualStatus, ok := errors.AsType[*statusError](usual)
		return ok && usualStatus.code == status.code && status.code != http.StatusTooManyRequests
	case errors.Is(err, errNoList):
		return errors.Is(usual, errNotStateless)
	}
	return isHangUp(err) && isHangUp(usual) || errors.Is(err, context.DeadlineExceeded) && errors.Is(usual, context.DeadlineExceeded)
}

// isUnsupported reports whether the server answered that it has no such method.
func isUnsupported(err error) bool {
	refusal := rpcErrorIn(err)
	return refusal != nil && (refusal.Code == jsonrpc.CodeMethodNotFound || strings.HasPrefix(strings.ToLower(refusal.Message), "method not found"))
}
