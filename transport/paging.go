package transport

import (
	"cmp"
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

// page is one result of a list method.
type page struct {
	catalog.Catalog
	// cursors has several only if the server gave the key twice, or in several spellings.
	cursors []catalog.Value
}

// page returns as much as it could read, even with an error.
func (s *session) page(ctx context.Context, kind catalog.Kind, cursor *string) (*page, error) {
	p := &page{}
	result, err := s.call(ctx, listMethod(kind), params{Cursor: cursor})
	if err != nil {
		return p, err
	}
	if err := checkComplete(result); err != nil {
		return p, err
	}
	p.cursors = catalog.NextCursors(result)
	if err := p.Add(result); err != nil {
		return p, err
	}
	if list := result.Get(kind.ListKey()).Type(); list != catalog.Array && list != catalog.Null && len(p.Of(kind)) == 0 {
		return p, errNoList
	}
	return p, nil
}

func checkComplete(result catalog.Value) error {
	if resultType := result.Get("resultType"); resultType.Exists() && resultType.Text() != "complete" {
		return badReply(fmt.Errorf("its resultType is %s, not a complete result", resultType.Raw()))
	}
	return nil
}

// pager follows the cursors of one list.
type pager struct {
	listed   *catalog.Catalog
	pending  []string
	followed map[string]bool
}

// followCursors adds to listed all the pages that follow a first one.
func (s *session) followCursors(ctx context.Context, kind catalog.Kind, first *page) error {
	p := pager{listed: &first.Catalog, followed: map[string]bool{}}
	if err := p.queue(first.cursors); err != nil {
		return err
	}
	for pages := 1; len(p.pending) > 0; pages++ {
		cursor := p.pending[0]
		p.pending = p.pending[1:]
		switch {
		case cursor != "" && p.followed[cursor]:
			return errCursorLoop
		case cursor != "" && pages >= catalog.MaxPages:
			return catalog.ErrTooManyPages
		}
		s.client.report(fmt.Sprintf("listing %s, page %d", kind.ListKey(), pages+1))
		next, err := s.page(ctx, kind, &cursor)
		// An empty cursor means "go on" in the newest revision, and "the end" to some older servers.
		if cursor == "" && ctx.Err() == nil && len(next.Items) == 0 && s.mayMeanTheEnd(err) {
			continue
		}
		if err := cmp.Or(p.add(cursor, next, kind), err); err != nil {
			return err
		}
	}
	return nil
}

// mayMeanTheEnd reports whether a failed page behind an empty cursor may show that there is none.
func (s *session) mayMeanTheEnd(err error) bool {
	if s.isStateless() {
		return isBlamedOnRequest(err)
	}
	return err != nil && !isLimit(err) && !isThrottled(err)
}

func (p *pager) add(cursor string, next *page, kind catalog.Kind) error {
	added, err := p.listed.Merge(&next.Catalog)
	if err != nil {
		return err
	}
	wasFollowed := p.followed[cursor]
	p.followed[cursor] = true
	bringsItems := slices.ContainsFunc(added, func(item *catalog.Item) bool { return item.Kind == kind })
	switch {
	case cursor == "" && !bringsItems:
		// The list has ended, or begun again. Only a cursor that was not seen before can lead further.
		isOld := func(c catalog.Value) bool { return c.Type() == catalog.String && p.followed[c.Text()] }
		return p.queue(slices.DeleteFunc(next.cursors, isOld))
	case wasFollowed:
		return errCursorLoop
	}
	return p.queue(next.cursors)
}

func (p *pager) queue(cursors []catalog.Value) error {
	for _, cursor := range cursors {
		switch {
		case cursor.Type() != catalog.String:
			return badReply(errors.New("its nextCursor is not a string"))
		case len(p.pending) == catalog.MaxPages:
			return catalog.ErrTooManyPages
		case !slices.Contains(p.pending, cursor.Text()):
			p.pending = append(p.pending, cursor.Text())
		}
	}
	return nil
}
