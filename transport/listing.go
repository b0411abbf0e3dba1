package transport

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/toolfence/toolfence/catalog"
)

// undeclaredWait is how long to wait for prompts or resources that a server did not declare.
const undeclaredWait = 2 * time.Second

var errCursorLoop = errors.New("the server repeated a page cursor, so the list has no end")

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
	var optional []catalog.Kind
	for _, kind := range catalog.Lists() {
		if kind != catalog.Tool && !s.declares(kind) {
			optional = append(optional, kind)
			continue
		}
		s.client.report("listing " + kind.ListKey())
		first, err := s.page(ctx, kind, nil)
		if isUnsupported(err) && (!s.declares(kind) || kind == catalog.Template) {
			continue
		}
		if err == nil {
			err = s.listFrom(ctx, c, kind, first)
		}
		if err != nil {
			if failures = append(failures, failure{listMethod(kind), err}); !isRefusal(err) || s.fault.or(nil) != nil {
				return failures
			}
		}
	}
	return append(failures, s.listUndeclared(ctx, c, optional)...)
}

// listUndeclared takes any refusal for none, since the server has said that it has none.
func (s *session) listUndeclared(ctx context.Context, c *catalog.Catalog, kinds []catalog.Kind) []failure {
	patience, cancel := context.WithTimeout(ctx, undeclaredWait)
	defer cancel()
	for _, kind := range kinds {
		first, err := s.page(patience, kind, nil)
		if err == nil {
			err = s.listFrom(ctx, c, kind, first)
		} else if !isLimit(err) && !errors.Is(ctx.Err(), context.Canceled) {
			continue
		}
		if err != nil {
			return []failure{{listMethod(kind), err}}
		}
	}
	return nil
}

func (s *session) page(ctx context.Context, kind catalog.Kind, cursor *string) (catalog.Value, error) {
	page, err := s.call(ctx, listMethod(kind), params{Cursor: cursor})
	if err != nil {
		return page, err
	}
	if resultType := page.Get("resultType"); resultType.Exists() && resultType.Text() != "complete" {
		return page, badReply(fmt.Errorf("its resultType is %s, not a complete list", resultType.Raw()))
	}
	if list := page.Get(kind.ListKey()).Type(); list != catalog.Array && list != catalog.Null {
		return page, badReply(fmt.Errorf("it holds no %q array", kind.ListKey()))
	}
	return page, nil
}

// listFrom adds a first page and all that follow it.
func (s *session) listFrom(ctx context.Context, c *catalog.Catalog, kind catalog.Kind, page catalog.Value) error {
	if !s.declares(kind) && len(fingerprints(page, kind, 1)) > 0 {
		c.Connection.UndeclaredLists = append(c.Connection.UndeclaredLists, kind)
	}
	var pages []catalog.Value
	followed := map[string]bool{}
	for {
		pages = append(pages, page)
		if err := c.Add(page); err != nil {
			return err
		}
		next := page.Get("nextCursor")
		cursor := next.Text()
		switch {
		case next.Type() <= catalog.Null:
			return nil
		case next.Type() != catalog.String:
			return badReply(errors.New("its nextCursor is not a string"))
		case followed[cursor] && cursor != "":
			return errCursorLoop
		case len(pages) == catalog.MaxPages && cursor != "":
			return catalog.ErrTooManyPages
		}
		var err error
		page, err = s.page(ctx, kind, &cursor)
		// An empty cursor means "go on" in the newest revision, and "the end" to some older servers.
		if cursor == "" && (err != nil && !isLimit(err) && ctx.Err() == nil || err == nil && repeats(page, pages, kind)) {
			return nil
		}
		if err != nil {
			return err
		}
		if followed[cursor] {
			return errors.Join(c.Add(page), errCursorLoop)
		}
		followed[cursor] = true
		s.client.report(fmt.Sprintf("listing %s, page %d", kind.ListKey(), len(pages)+1))
	}
}

// repeats reports whether a page brings nothing new: it is a final empty one, or one that was read before.
func repeats(page catalog.Value, earlier []catalog.Value, kind catalog.Kind) bool {
	items := fingerprints(page, kind, catalog.MaxItems)
	if len(items) == 0 {
		return page.Get("nextCursor").Text() == ""
	}
	return slices.ContainsFunc(earlier, func(other catalog.Value) bool {
		return slices.Equal(items, fingerprints(other, kind, catalog.MaxItems))
	})
}

func fingerprints(page catalog.Value, kind catalog.Kind, limit int) (sorted []string) {
	for item := range page.Get(kind.ListKey()).Elements() {
		if sorted = append(sorted, item.Fingerprint()); len(sorted) == limit {
			break
		}
	}
	slices.Sort(sorted)
	return sorted
}

// isUnsupported reports whether the server answered that it has no such method.
func isUnsupported(err error) bool {
	refusal := rpcErrorIn(err)
	if refusal == nil {
		return false
	}
	message := strings.ToLower(refusal.Message)
	return refusal.Code == jsonrpc.CodeMethodNotFound || strings.Contains(message, "method not found") || strings.Contains(message, "unknown method")
}
