package transport

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/toolfence/toolfence/catalog"
)

var (
	errCursorLoop = errors.New("the server repeated a page cursor, so the list has no end")
	errNoList     = badReply(errors.New("it does not hold the list that was asked for"))
)

func (s *session) page(ctx context.Context, kind catalog.Kind, cursor *string) (catalog.Value, error) {
	page, err := s.call(ctx, listMethod(kind), params{Cursor: cursor})
	if err != nil {
		return page, err
	}
	if resultType := page.Get("resultType"); resultType.Exists() && resultType.Text() != "complete" {
		return page, badReply(fmt.Errorf("its resultType is %s, not a complete list", resultType.Raw()))
	}
	if list := page.Get(kind.ListKey()).Type(); list != catalog.Array && list != catalog.Null {
		return page, errNoList
	}
	return page, nil
}

// listFrom adds a first page and all that follow it.
func (s *session) listFrom(ctx context.Context, c *catalog.Catalog, kind catalog.Kind, page catalog.Value) error {
	if !s.declares(kind) && hasItems(page, kind) {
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
		if cursor == "" {
			wasRefused := err != nil && !isLimit(err) && ctx.Err() == nil
			bringsNothing := err == nil && repeats(page, pages, kind)
			if wasRefused || bringsNothing {
				return nil
			}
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
	items := fingerprints(page, kind)
	if len(items) == 0 {
		return page.Get("nextCursor").Text() == ""
	}
	return slices.ContainsFunc(earlier, func(other catalog.Value) bool {
		return slices.Equal(items, fingerprints(other, kind))
	})
}

func hasItems(page catalog.Value, kind catalog.Kind) bool {
	for range page.Get(kind.ListKey()).Elements() {
		return true
	}
	return false
}

func fingerprints(page catalog.Value, kind catalog.Kind) (sorted []string) {
	for item := range page.Get(kind.ListKey()).Elements() {
		sorted = append(sorted, item.Fingerprint())
		if len(sorted) == catalog.MaxItems {
			break
		}
	}
	slices.Sort(sorted)
	return sorted
}
