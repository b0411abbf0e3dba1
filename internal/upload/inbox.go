// Package upload brings a program from an agent's machine to this one: through an S3-compatible store, directly,
// or from a host that the operator listed. It hands over only a copy with the announced size and digest, and removes it afterwards.
package upload

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"
)

const (
	// maxPending bounds the uploads that wait to be sent or run, and so the space that they take.
	maxPending = 16
	// maxTracked bounds the URLs that are still tidied up after, used or not.
	maxTracked = 1024
	// lateArrival is how long after a URL's expiry the store is cleared once more, since it finishes a transfer that began in time.
	lateArrival = 10 * time.Minute
)

var (
	errUnknownID = errors.New("no upload has that artifactId: each expires, and serves for one run; call create_upload again")
	errNotSent   = errors.New("the file has not arrived; send it to the URL from create_upload, and then try again")
	errClosed    = errors.New("the server is shutting down")
)

// Options say which ways are open.
type Options struct {
	// Store, if set, takes the uploads.
	Store *Store
	// OwnURL, if set, is where agents reach the Inbox as an http.Handler. Without a Store, it takes the uploads itself.
	OwnURL *url.URL
	// Hosts are those that a program may be fetched from.
	Hosts Hosts
	// Lifetime is how long a URL and its id are valid.
	Lifetime time.Duration
	// Warn tells the operator of a copy that could not be removed from the store.
	Warn func(message string)
}

// Inbox keeps track of the uploads. It is safe for concurrent use.
type Inbox struct {
	options    Options
	signingKey []byte
	life       context.Context
	end        context.CancelCauseFunc
	// work holds all that may yet have a copy to remove.
	work sync.WaitGroup

	mu      sync.Mutex
	pending map[string]*ticket
	tracked int
}

// ticket is one upload that was offered. The Inbox's mutex guards the fields after expires.
type ticket struct {
	id      string
	file    File
	expires time.Time

	isClaimed bool
	// wasSentTo and received are for a direct upload.
	wasSentTo bool
	received  localCopy
}

// Offer says where to PUT a file, and until when.
type Offer struct {
	ID, URL string
	Expires time.Time
}

// Open returns an Inbox that stops its transfers and runs when ctx ends. Close must follow.
func Open(ctx context.Context, options Options) *Inbox {
	in := &Inbox{options: options, signingKey: []byte(rand.Text()), pending: map[string]*ticket{}}
	in.life, in.end = context.WithCancelCause(ctx)
	return in
}

// Close stops what is under way, and returns when every copy has been removed.
func (in *Inbox) Close() {
	in.mu.Lock()
	in.end(errClosed)
	in.mu.Unlock()
	in.work.Wait()
}

// begin returns a context that also ends with the Inbox. Close waits until done is called.
func (in *Inbox) begin(ctx context.Context) (_ context.Context, done func(), err error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.life.Err() != nil {
		return nil, nil, errClosed
	}
	in.work.Add(1)
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(in.life, func() { cancel(errClosed) })
	return ctx, func() {
		stop()
		cancel(nil)
		in.work.Done()
	}, nil
}

// MakesOffers reports whether there is a place to send files to.
func (in *Inbox) MakesOffers() bool { return in.options.Store != nil || in.options.OwnURL != nil }

// Offer makes room for one file.
func (in *Inbox) Offer(ctx context.Context, file File) (Offer, error) {
	if err := file.check(); err != nil {
		return Offer{}, err
	}
	ctx, done, err := in.begin(ctx)
	if err != nil {
		return Offer{}, err
	}
	defer done()
	store := in.options.Store
	// Signing needs no store, so without this check the agent would be given a URL that cannot work.
	if store != nil {
		if err := store.Check(ctx); err != nil {
			return Offer{}, fmt.Errorf("%w; tell the operator", err)
		}
	}
	now := time.Now().UTC().Truncate(time.Second)
	t := &ticket{id: rand.Text(), file: file, expires: now.Add(in.options.Lifetime.Truncate(time.Second))}
	offer := Offer{ID: t.id, Expires: t.expires}
	if store == nil {
		offer.URL = in.directURL(t)
	} else if offer.URL, err = store.presign(http.MethodPut, t.id, file.Size, now, t.expires); err != nil {
		return Offer{}, err
	}
	return offer, in.track(t)
}

func (in *Inbox) track(t *ticket) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	switch {
	case len(in.pending) >= maxPending:
		return fmt.Errorf("%d uploads are waiting already; run one of them, or wait until one expires", maxPending)
	case in.tracked >= maxTracked:
		return errors.New("too many uploads were asked for in a short time; try again in some minutes")
	}
	in.pending[t.id] = t
	in.tracked++
	in.work.Go(func() { in.expire(t) })
	return nil
}

// expire discards an upload even if it was used, since a store's URL cannot be withdrawn and may have been sent to again.
func (in *Inbox) expire(t *ticket) {
	times := []time.Time{t.expires}
	if in.options.Store != nil {
		times = append(times, t.expires.Add(lateArrival))
	}
	for _, when := range times {
		select {
		case <-time.After(time.Until(when)):
			in.discard(t)
		case <-in.life.Done():
			in.discard(t)
			return
		}
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	in.tracked--
}

// discard ends an id, and removes the copy that waits under it.
func (in *Inbox) discard(t *ticket) {
	in.mu.Lock()
	delete(in.pending, t.id)
	t.received.remove()
	t.received = ""
	in.mu.Unlock()
	if store := in.options.Store; store != nil {
		if err := store.remove(context.WithoutCancel(in.life), t.id); err != nil {
			in.options.Warn(fmt.Sprintf("%s%s may be left in the bucket: %v", keyPrefix, t.id, err))
		}
	}
}

// Run does something with a checked copy, which is removed when it returns.
type Run func(ctx context.Context, path string) error

// ErrKept is wrapped by a Run that started nothing, and that may succeed with other options.
var ErrKept = errors.New("the artifactId is still valid")

// Use runs an upload, which uses up its id. An id stays valid if its file could not be had yet, or if run returns ErrKept.
func (in *Inbox) Use(ctx context.Context, id string, run Run) error {
	ctx, done, err := in.begin(ctx)
	if err != nil {
		return err
	}
	defer done()
	t, err := in.claim(id)
	if err != nil {
		return err
	}
	saved, err := in.collect(ctx, t)
	switch {
	case errors.Is(err, errMismatch):
		in.discard(t)
		return fmt.Errorf("%w, so it was removed and nothing was run; call create_upload again", err)
	case err != nil:
		in.unclaim(t, "")
		return err
	}
	if err = run(ctx, string(saved)); errors.Is(err, ErrKept) {
		in.unclaim(t, saved)
		return err
	}
	saved.remove()
	in.discard(t)
	return err
}

func (in *Inbox) claim(id string) (*ticket, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	t := in.pending[id]
	if t == nil || t.isClaimed || time.Now().After(t.expires) {
		return nil, errUnknownID
	}
	t.isClaimed = true
	return t, nil
}

// unclaim lets an id be used again. It takes back the copy that was collected, if any, and keeps it only if it is the sole one.
func (in *Inbox) unclaim(t *ticket, collected localCopy) {
	in.mu.Lock()
	defer in.mu.Unlock()
	t.isClaimed = false
	if collected != "" && in.options.Store == nil && in.pending[t.id] != nil {
		t.received = collected
	} else {
		collected.remove()
	}
}

// collect returns a copy that is the caller's to remove.
func (in *Inbox) collect(ctx context.Context, t *ticket) (localCopy, error) {
	if store := in.options.Store; store != nil {
		return save(ctx, t.file, store.object(t.id))
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	saved := t.received
	if saved == "" {
		return "", errNotSent
	}
	t.received = ""
	return saved, nil
}
