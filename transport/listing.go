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

// capabilityOf returns the name under which a server declares a list.
func capabilityOf(kind catalog.Kind) string {
	if kind == catalog.Template {
		kind = catalog.Resource
	}
	return kind.ListKey()
}

func (s *session) capability(kind catalog.Kind) catalog.Value {
	return s.hello.Get("capabilities").Get(capabilityOf(kind))
}

func (s *session) declares(kind catalog.Kind) bool {
	return s.capability(kind).Type() == catalog.Object || s.capability(kind).IsTrue()
}

// failure is an error and the step that it happened in.
type failure struct {
	step string
	err  error
}

// readCatalog reads into c all that the session is shown. Undeclared lists are asked for too, since some clients ask regardless.
func (s *session) readCatalog(ctx context.Context, c *catalog.Catalog) []failure {
	c.Connection.ProtocolVersion = s.revision
	c.Connection.DeclaresTools = s.declares(catalog.Tool)
	if err := c.Add(s.hello); err != nil {
		return []failure{{step: stepHandshake, err: err}}
	}
	failures := s.listInto(ctx, c, s.listingOrder())
	if failures == nil {
		failures = s.followChanges(ctx, c)
	}
	if failures == nil {
		failures = s.readApps(ctx, c)
	}
	if failures == nil && s.monitor.hasUnread() {
		failures = []failure{{step: stepListing, err: errUnreadReply}}
	}
	return failures
}

// listInto goes on after a list that was refused, so that the others are still read.
func (s *session) listInto(ctx context.Context, c *catalog.Catalog, kinds []catalog.Kind) (failures []failure) {
	for _, kind := range kinds {
		listed, err := s.list(ctx, kind, c.Connection)
		if _, mergeErr := c.Merge(listed); mergeErr != nil {
			err = mergeErr
		}
		if err != nil {
			failures = append(failures, failure{step: listMethod(kind), err: err})
			if !isRefusal(err) || s.fault.happened() {
				break
			}
		} else if kind == catalog.Tool && s.client.OnTools != nil {
			s.client.OnTools(c)
		}
	}
	return failures
}

// list reads every page of one list, or as many as it can. It notes in facts how the list and its declaration disagree.
func (s *session) list(ctx context.Context, kind catalog.Kind, facts *catalog.Connection) (*catalog.Catalog, error) {
	s.client.report("listing " + kind.ListKey())
	s.monitor.forgetChange(kind)
	first, err := s.firstPage(ctx, kind)
	switch {
	case errors.Is(err, errNoSuchList):
		if s.declares(kind) && kind != catalog.Template {
			facts.MissingLists = withKind(facts.MissingLists, kind)
		}
		return &first.Catalog, nil
	case err != nil:
		return &first.Catalog, err
	case !s.declares(kind) && len(first.Of(kind)) > 0:
		facts.UndeclaredLists = withKind(facts.UndeclaredLists, kind)
	}
	return &first.Catalog, s.followCursors(ctx, kind, first)
}

func withKind(kinds []catalog.Kind, kind catalog.Kind) []catalog.Kind {
	if slices.Contains(kinds, kind) {
		return kinds
	}
	return append(kinds, kind)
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

var errNoSuchList = errors.New("the server has no such list")

func (s *session) firstPage(ctx context.Context, kind catalog.Kind) (*page, error) {
	isDeclared := s.declares(kind) && kind != catalog.Template
	isOptional := !isDeclared && kind != catalog.Tool
	pageCtx := ctx
	if isOptional && statusOf(s.unknownMethodErr) == http.StatusInternalServerError {
		pageCtx = doubtsInternalErrors.in(ctx)
	}
	if isOptional && isTimeout(s.unknownMethodErr) {
		var cancel context.CancelFunc
		pageCtx, cancel = context.WithTimeout(pageCtx, silenceWait)
		defer cancel()
	}
	first, err := s.page(pageCtx, kind, nil)
	switch {
	case err == nil, isDeclared && kind == catalog.Tool:
		return first, err
	case isOptional && errors.Is(err, errNoList) && len(first.cursors) == 0:
		return first, errNoSuchList // some servers answer every method that they lack with an empty result
	case isUnsupported(err), isOptional && ctx.Err() == nil && s.meansUnsupported(err):
		return first, errNoSuchList
	}
	return first, err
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
	if status := statusOf(err); status != 0 {
		return status == statusOf(usual) && status != http.StatusTooManyRequests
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
