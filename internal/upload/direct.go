package upload

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"time"
)

const directFolder = "uploads"

var (
	errBadSignature = errors.New("the URL's signature is wrong; use the URL from create_upload as it is, in quotes")
	errExpired      = errors.New("the URL has expired")
	errUsed         = errors.New("the URL works once, and has been used")
	errLength       = errors.New("the Content-Length must be the size that was announced")
)

// IsFor reports whether a request is a direct upload. What leads the path is ignored, since a proxy may or may not strip it.
func (in *Inbox) IsFor(r *http.Request) bool {
	return in.options.Store == nil && path.Base(path.Dir(r.URL.Path)) == directFolder
}

// directURL takes nothing from a request, whose Host or X-Forwarded-Host could steer the file elsewhere.
func (in *Inbox) directURL(t *ticket) string {
	address := in.options.OwnURL.JoinPath(directFolder, t.id)
	expires := strconv.FormatInt(t.expires.Unix(), 10)
	address.RawQuery = url.Values{"expires": {expires}, "signature": {in.signature(t.id, expires)}}.Encode()
	return address.String()
}

func (in *Inbox) signature(id, expires string) string {
	mac := hmac.New(sha256.New, in.signingKey)
	_, _ = fmt.Fprintf(mac, "%q %q", id, expires)
	return hex.EncodeToString(mac.Sum(nil))
}

// ServeHTTP takes a direct upload. The URL's signature is all the authority that it needs.
func (in *Inbox) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// The rest of a refused body is not waited for.
	w.Header().Set("Connection", "close")
	defer stopReading(w)
	if r.Method != http.MethodPut {
		w.Header().Set("Allow", http.MethodPut)
		http.Error(w, "send the file as the body of a PUT", http.StatusMethodNotAllowed)
		return
	}
	switch err := in.receive(w, r); {
	case err == nil:
		_, _ = io.WriteString(w, "The file has arrived.\n")
	case errors.Is(err, errBadSignature):
		http.Error(w, err.Error(), http.StatusForbidden)
	case errors.Is(err, errLength):
		http.Error(w, err.Error(), http.StatusBadRequest)
	default:
		http.Error(w, err.Error()+"; call create_upload again", statusOf(err))
	}
}

func statusOf(err error) int {
	switch {
	case errors.Is(err, errExpired), errors.Is(err, errUsed):
		return http.StatusGone
	case errors.Is(err, errMismatch), errors.Is(err, io.ErrUnexpectedEOF):
		return http.StatusBadRequest
	case errors.Is(err, errTooSlow):
		return http.StatusRequestTimeout
	}
	return http.StatusInternalServerError
}

func stopReading(w http.ResponseWriter) {
	_ = http.NewResponseController(w).SetReadDeadline(time.Now()) // a closed connection has stopped already
}

func (in *Inbox) receive(w http.ResponseWriter, r *http.Request) error {
	ctx, done, err := in.begin(r.Context())
	if err != nil {
		return err
	}
	defer done()
	t, err := in.admit(r)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithDeadlineCause(ctx, t.expires, errExpired)
	defer cancel()
	saved, err := save(ctx, t.file, func(ctx context.Context) (io.ReadCloser, error) {
		return requestBody{Reader: r.Body, release: context.AfterFunc(ctx, func() { stopReading(w) })}, nil
	})
	if err != nil {
		in.discard(t)
		return err
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.pending[t.id] == nil {
		saved.remove()
		return errExpired
	}
	t.received = saved
	return nil
}

// admit uses up the request's URL, unless it refuses the request.
func (in *Inbox) admit(r *http.Request) (*ticket, error) {
	id, query := path.Base(r.URL.Path), r.URL.Query()
	if !hmac.Equal([]byte(query.Get("signature")), []byte(in.signature(id, query.Get("expires")))) {
		return nil, errBadSignature
	}
	expires, _ := strconv.ParseInt(query.Get("expires"), 10, 64) // we signed it
	in.mu.Lock()
	defer in.mu.Unlock()
	t := in.pending[id]
	switch {
	case time.Now().Unix() >= expires:
		return nil, errExpired
	case t == nil || t.wasSentTo:
		return nil, errUsed
	case r.ContentLength >= 0 && r.ContentLength != t.file.Size: // a proxy may pass the body on in chunks
		return nil, fmt.Errorf("%w, %d; send the file itself as the body, not a form", errLength, t.file.Size)
	}
	t.wasSentTo = true
	return t, nil
}

// requestBody leaves the body for the server to close, since closing it would read on.
type requestBody struct {
	io.Reader
	release func() bool
}

func (b requestBody) Close() error {
	b.release()
	return nil
}
