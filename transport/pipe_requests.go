package transport

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/wire"
)

// outgoing is one HTTP request. It goes to the server's URL unless address is set.
type outgoing struct {
	method  string
	session *pipeSession
	address *url.URL
	header  http.Header
	body    []byte
}

func (p *pipe) postInTime(s *pipeSession, x *exchange) error {
	ctx, cancel := context.WithTimeout(x.ctx, p.options.Timeout)
	defer cancel()
	err := p.post(ctx, s, x)
	if err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	return nil
}

// post sends a line, and delivers what comes back until its requests are answered.
func (p *pipe) post(ctx context.Context, s *pipeSession, x *exchange) error {
	if s.ctx.Err() != nil {
		return errSessionEnded
	}
	p.mu.Lock()
	legacyURL, hasID := s.legacyURL, s.header.Get(sessionHeader) != ""
	p.mu.Unlock()
	request := outgoing{method: http.MethodPost, session: s, address: legacyURL, header: p.headerFor(&x.first), body: x.body}
	response, err := p.send(ctx, request) //nolint:bodyclose // finishReading closes it
	if err != nil {
		return err
	}
	wasRedirected := response.Request.URL.Path != cmp.Or(legacyURL, p.guard.origin.url).Path
	err = p.readResponse(ctx, s, x, response, legacyURL != nil && !wasRedirected)
	finishReading(response.Body)
	switch {
	case x.isHandshake() && legacyURL == nil && suggestsLegacy(err):
		legacyErr := p.openLegacy(ctx, s)
		if legacyErr == nil {
			return p.post(ctx, s, x)
		}
		if isLoginWall(legacyErr) || errors.Is(legacyErr, errWebPage) && wasRedirected {
			return legacyErr
		}
	case (hasID || legacyURL != nil) && !x.isHandshake() && disownsSession(err):
		s.end()
		return errSessionEnded
	case response.StatusCode == http.StatusMethodNotAllowed && wasRedirected:
		return errWebPage // a sign-in page takes no POST
	}
	return err
}

func (p *pipe) readResponse(ctx context.Context, s *pipeSession, x *exchange, response *http.Response, isLegacy bool) error {
	mediaType := mediaTypeOf(response)
	if response.StatusCode/100 != 2 {
		return p.guard.refusal(response, response.Body, mediaType)
	}
	if id := response.Header.Get(sessionHeader); x.isHandshake() && id != "" {
		p.mu.Lock()
		s.header.Set(sessionHeader, id)
		p.mu.Unlock()
	}
	isAccepted := response.StatusCode == http.StatusAccepted
	switch {
	case len(x.keys) == 0:
		return nil
	case mediaType == "text/html" && !isAccepted && !isLegacy:
		return errWebPage
	case isLegacy:
		finishReading(response.Body)
		return p.awaitOnStream(ctx, s, x)
	case mediaType == eventStream:
		return p.readStream(ctx, s, x, response.Body)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, wire.MaxMessageBytes+1))
	switch {
	case err != nil:
		return err
	case len(body) > wire.MaxMessageBytes:
		return catalog.ErrReplyTooLarge
	}
	p.receive(s, withoutByteOrderMark(body))
	if isAccepted {
		return p.awaitOnStream(ctx, s, x)
	}
	return nil
}

// send makes one request, and a second if the first is turned away and there is a new token.
func (p *pipe) send(ctx context.Context, o outgoing) (*http.Response, error) {
	token, err := p.bearer(ctx, "")
	if err != nil {
		return nil, err
	}
	response, err := p.sendWith(ctx, token, o)
	if err != nil || response.StatusCode != http.StatusUnauthorized || token == "" {
		return response, err
	}
	finishReading(response.Body)
	if token, err = p.bearer(ctx, token); err != nil {
		return nil, err
	}
	return p.sendWith(ctx, token, o)
}

func (p *pipe) sendWith(ctx context.Context, token string, o outgoing) (*http.Response, error) {
	origin := p.guard.origin
	request, err := http.NewRequestWithContext(ctx, o.method, cmp.Or(o.address, origin.url).String(), bytes.NewReader(o.body))
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	maps.Copy(request.Header, o.session.header)
	p.mu.Unlock()
	maps.Copy(request.Header, o.header)
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	} else if user := origin.url.User; user != nil {
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	}
	return p.guard.follow(p.guard.withHeaders(ctx, request))
}

// bearer keeps a token until it is rejected. Having none is not kept, so a sign-in in mid-session is taken up.
func (p *pipe) bearer(ctx context.Context, rejected string) (string, error) {
	p.mu.Lock()
	token, isDoubted := p.token, p.doubtsToken
	p.mu.Unlock()
	if p.options.Token == nil || token != "" && token != rejected && !isDoubted {
		return token, nil
	}
	token, err := p.options.Token(ctx, rejected)
	if err != nil {
		return "", &statusError{code: http.StatusUnauthorized, sentCredentials: true}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.token, p.doubtsToken = token, false
	return token, nil
}

// headerFor returns the headers of a POST. The stateless revision repeats parts of the message in them.
func (p *pipe) headerFor(m *wire.Message) http.Header {
	header := http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, " + eventStream}}
	if m.Method != "" && isVisibleASCII(m.Method) {
		header.Set("Mcp-Method", m.Method)
	}
	meta, _ := catalog.Parse(m.Get("_meta")) // most messages have none
	revision := meta.Get("io.modelcontextprotocol/protocolVersion").Text()
	if revision == "" || !isVisibleASCII(revision) {
		return header
	}
	header.Set(revisionHeader, revision)
	name := cmp.Or(wire.Text(m.Get("name")), wire.Text(m.Get("uri")), wire.Text(m.Get("taskId")))
	if name != "" {
		header.Set("Mcp-Name", headerValue(name))
	}
	p.mu.Lock()
	schema := p.schemas[name]
	p.mu.Unlock()
	if schema.Exists() && m.Method == "tools/call" {
		arguments, _ := catalog.Parse(m.Get("arguments")) // the server will refuse what cannot be parsed
		mirror(header, schema, arguments)
	}
	return header
}
