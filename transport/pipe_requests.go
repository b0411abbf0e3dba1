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
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/wire"
)

var errSessionEnded = errors.New("the server has ended the session; connect to it again")

// post sends a line and delivers what comes back. It calls sent once the session's headers are known.
func (p *pipe) post(ctx context.Context, x *exchange, sent func()) error {
	defer sent()
	p.mu.Lock()
	legacyURL, hadSession := p.legacyURL, p.session.Get(sessionHeader) != ""
	p.mu.Unlock()
	if legacyURL != nil {
		return p.postLegacy(ctx, legacyURL, x)
	}
	response, err := p.send(ctx, http.MethodPost, p.guard.origin.url, p.headerFor(&x.first), x.body)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	isHandshake := x.first.Method == methodInitialize
	if response.StatusCode/100 != 2 {
		return p.refused(ctx, response, x, hadSession && !isHandshake)
	}
	if id := response.Header.Get(sessionHeader); isHandshake && id != "" {
		p.mu.Lock()
		p.session.Set(sessionHeader, id)
		p.mu.Unlock()
	}
	if !isHandshake {
		sent()
	}
	if err = p.readResponse(ctx, response, x); errors.Is(err, errLegacyStream) && isHandshake {
		return p.fallBackToLegacy(ctx, x, err)
	}
	return err
}

func (p *pipe) refused(ctx context.Context, response *http.Response, x *exchange, hadSession bool) error {
	err := p.guard.refusal(response, response.Body, mediaTypeOf(response))
	rpc := rpcErrorIn(err)
	switch {
	case response.StatusCode == http.StatusNotFound && hadSession && !isUnsupported(err):
		return errSessionEnded
	case x.first.Method == methodInitialize && suggestsLegacy(err) && p.fallBackToLegacy(ctx, x, err) == nil:
		return nil
	case rpc == nil || isLoginWall(err):
		return err
	}
	// The agent needs the server's own error to choose a revision.
	for key, id := range x.awaited {
		failure, _ := json.Marshal(rpc) // it was decoded from JSON
		p.deliver(slices.Concat([]byte(`{"jsonrpc":"2.0","id":`), id, []byte(`,"error":`), failure, []byte("}")))
		delete(x.awaited, key)
	}
	return nil
}

// send makes one request, and a second with a new token if the first is turned away.
func (p *pipe) send(ctx context.Context, method string, address *url.URL, header http.Header, body []byte) (*http.Response, error) {
	rejected := ""
	for isRetry := false; ; isRetry = true {
		token, err := p.bearer(ctx, rejected, isRetry)
		if err != nil {
			return nil, &statusError{code: http.StatusUnauthorized, sentCredentials: true}
		}
		request, err := http.NewRequestWithContext(ctx, method, address.String(), bytes.NewReader(body))
		if err != nil {
			return nil, err
		}
		p.mu.Lock()
		maps.Copy(request.Header, p.session)
		p.mu.Unlock()
		maps.Copy(request.Header, header)
		if token != "" {
			request.Header.Set("Authorization", "Bearer "+token)
		}
		if user := p.guard.origin.url.User; user != nil {
			password, _ := user.Password()
			request.SetBasicAuth(user.Username(), password)
		}
		response, err := p.guard.follow(p.guard.withHeaders(ctx, request))
		if err != nil || response.StatusCode != http.StatusUnauthorized || isRetry || p.tokens == nil {
			return response, err
		}
		_ = response.Body.Close()
		rejected = token
	}
}

// bearer keeps a token until it is rejected. Having none is not kept, so a login in mid-session is taken up.
func (p *pipe) bearer(ctx context.Context, rejected string, wasTurnedAway bool) (token string, err error) {
	p.mu.Lock()
	token, hasAsked := p.token, p.hasAskedForToken
	p.mu.Unlock()
	if p.tokens == nil || hasAsked && (!wasTurnedAway || token != rejected) {
		return token, nil
	}
	if token, err = p.tokens(ctx, rejected); err == nil {
		p.mu.Lock()
		p.token, p.hasAskedForToken = token, true
		p.mu.Unlock()
	}
	return token, err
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

func (p *pipe) readResponse(ctx context.Context, response *http.Response, x *exchange) error {
	switch mediaType := mediaTypeOf(response); {
	case len(x.awaited) == 0:
		return nil
	case mediaType == eventStream:
		return p.readStream(ctx, response.Body, x)
	case mediaType == "text/html":
		return errWebPage
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, wire.MaxMessageBytes+1))
	if len(body) > wire.MaxMessageBytes {
		return badReply(wire.ErrTooLong)
	}
	if err == nil {
		p.receive(withoutByteOrderMark(body), x)
	}
	return err
}

// receive delivers the server's message on one line, and notes what later requests need of it.
func (p *pipe) receive(data []byte, x *exchange) {
	data = bytes.TrimSpace(data)
	for i, c := range data {
		if c == '\n' || c == '\r' {
			data[i] = ' '
		}
	}
	messages, _, _ := new(wire.Parser).Parse(data) // the reader of the pipe deals with what is no message
	for _, m := range messages {
		if key := wire.IDKey(m.ID); m.IsReply() {
			delete(x.awaited, key)
			p.learnFrom(&m)
		}
	}
	if len(data) > 0 {
		p.deliver(data)
	}
}

// learnFrom goes by the shape of a result, since over legacy SSE it does not come back on its own request.
func (p *pipe) learnFrom(reply *wire.Message) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if revision := wire.Text(reply.Get("protocolVersion")); revision != "" && isVisibleASCII(revision) && p.session.Get(revisionHeader) == "" {
		p.session.Set(revisionHeader, revision)
	}
	if listed := reply.Get("tools"); listed != nil && (len(p.schemas) > 0 || bytes.Contains(listed, []byte("x-mcp-header"))) {
		tools, _ := catalog.Parse(listed) // the guard refuses what cannot be parsed
		for tool := range tools.Elements() {
			if name := tool.Get("name").Text(); p.schemas[name].Exists() || len(p.schemas) < catalog.MaxItems {
				p.schemas[name] = tool.Get("inputSchema")
			}
		}
	}
}
