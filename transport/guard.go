package transport

import (
	"context"
	"errors"
	"io"
	"maps"
	"mime"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolfence/toolfence/catalog"
)

const (
	maxRedirects = 10
	// deleteWait bounds the DELETE that ends a session.
	deleteWait     = 300 * time.Millisecond
	eventStream    = "text/event-stream"
	sessionHeader  = "Mcp-Session-Id"
	revisionHeader = "Mcp-Protocol-Version"
)

// guard stands between go-sdk and the network. It keeps every request within the origin, and lets back
// only responses that were screened.
type guard struct {
	origin    *origin
	fault     *fault
	monitor   *monitor
	userAgent string
	isLegacy  bool
	// extra holds headers that belong to this session.
	extra http.Header
}

// sdkTransport returns a go-sdk transport whose requests pass through the guard.
func (g *guard) sdkTransport() mcp.Transport {
	client := &http.Client{Transport: g}
	if g.isLegacy {
		return &mcp.SSEClientTransport{Endpoint: g.origin.url.String(), HTTPClient: client, MaxEventSize: catalog.MaxServerBytes}
	}
	return &mcp.StreamableClientTransport{
		Endpoint:             g.origin.url.String(),
		HTTPClient:           client,
		MaxRetries:           -1,
		DisableStandaloneSSE: true,
		MaxEventSize:         catalog.MaxServerBytes,
	}
}

// RoundTrip implements http.RoundTripper.
func (g *guard) RoundTrip(original *http.Request) (*http.Response, error) {
	ctx := original.Context()
	if original.Method == http.MethodDelete {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, deleteWait)
		defer cancel()
	}
	request := g.withHeaders(ctx, original)
	response, err := g.follow(request)
	if err != nil {
		return nil, err
	}
	if err := g.admit(request, response); err != nil {
		_ = response.Body.Close()
		return nil, err
	}
	return response, nil
}

// requestHeader is the context key of an http.Header for one request.
type requestHeader struct{}

func (g *guard) withHeaders(ctx context.Context, original *http.Request) *http.Request {
	request := original.Clone(ctx)
	request.Header.Set("User-Agent", g.userAgent)
	// A gateway before a server of both eras may route by this header, which go-sdk sets only in the stateless one.
	if method := messageOf(request).Get("method").Text(); method != "" {
		request.Header.Set("Mcp-Method", method)
	}
	maps.Copy(request.Header, g.extra)
	maps.Copy(request.Header, g.origin.header)
	request.Host = g.origin.header.Get("Host")
	if header, ok := ctx.Value(requestHeader{}).(http.Header); ok {
		maps.Copy(request.Header, header)
	}
	return request
}

// follow sends a request through redirects, throttling and passing failures. Unlike net/http it keeps the method on a 302.
func (g *guard) follow(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	request = request.Clone(ctx)
	redirects, retries := 0, 0
	for {
		if !g.origin.contains(request.URL) {
			return nil, otherOrigin(g.origin.url, request.URL)
		}
		if err := g.origin.waitTurn(ctx); err != nil {
			return nil, err
		}
		response, err := g.origin.send(request)
		if isHangUp(err) && retries < persistenceOf(ctx).retriesAfter(0) {
			retries++
			continue
		}
		if err != nil {
			return nil, err
		}
		location, err := response.Location()
		isRedirect := err == nil && response.StatusCode/100 == 3
		wait, mayRetry := g.origin.backOff(ctx, response, retries)
		switch {
		case isRedirect && redirects < maxRedirects:
			request.URL = location
			redirects++
		case mayRetry:
			retries++
		default:
			return response, nil
		}
		_ = response.Body.Close()
		if err := sleep(ctx, wait); err != nil {
			return nil, err
		}
	}
}

// admit replaces the body with screened messages, or says why the response cannot be used.
func (g *guard) admit(request *http.Request, response *http.Response) error {
	mediaType := mediaTypeOf(response)
	body := g.origin.spent.meter(response.Body)
	switch {
	case response.StatusCode/100 != 2:
		return g.refusal(response, body, mediaType)
	case request.Method == http.MethodDelete, g.isLegacy && request.Method == http.MethodPost, !isCall(request):
		return nil
	case mediaType == "text/html":
		return errWebPage
	case mediaType == eventStream:
		// The response to initialize is the first to name the session, in which its stream would be resumed.
		if id := response.Header.Get(sessionHeader); id != "" {
			request.Header.Set(sessionHeader, id)
		}
		events := g.newStream(request, response.Body)
		response.Body = &frames{Closer: events, next: g.fault.watch(events.next)}
		return nil
	case g.isLegacy:
		return &statusError{code: http.StatusNotAcceptable}
	case response.ContentLength > catalog.MaxReplyBytes:
		return catalog.ErrReplyTooLarge
	}
	messages, err := g.readReply(body)
	if err != nil {
		return err
	}
	_ = response.Body.Close()
	// A batch is handed on as a stream, because go-sdk decodes only one message from a JSON body.
	text := messages[0]
	response.Header.Set("Content-Type", "application/json")
	if len(messages) > 1 {
		text = "data: " + strings.Join(messages, "\n\ndata: ") + "\n\n"
		response.Header.Set("Content-Type", eventStream)
	}
	response.Body = io.NopCloser(strings.NewReader(text))
	return nil
}

func mediaTypeOf(response *http.Response) string {
	mediaType, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	return mediaType
}

// isCall reports whether a request awaits a reply, which a notification or an answer of ours does not.
func isCall(request *http.Request) bool {
	message := messageOf(request)
	return request.GetBody == nil || message.Get("method").Exists() && message.Get("id").Exists()
}

func messageOf(request *http.Request) catalog.Value {
	if request.GetBody == nil {
		return catalog.Value{}
	}
	body, _ := request.GetBody() // it reads from memory
	data, _ := io.ReadAll(body)
	message, _ := catalog.Parse(data)
	return message
}

func (g *guard) readReply(body io.Reader) ([]string, error) {
	data, err := io.ReadAll(io.LimitReader(body, catalog.MaxReplyBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > catalog.MaxReplyBytes:
		return nil, catalog.ErrReplyTooLarge
	}
	messages, err := g.monitor.screen(withoutByteOrderMark(data))
	if err != nil {
		return nil, badReply(err)
	}
	return messages, nil
}

func (g *guard) refusal(response *http.Response, body io.Reader, mediaType string) error {
	const enoughToExplain = 16 << 10
	refusal := &statusError{code: response.StatusCode, sentCredentials: g.origin.sendCredentials}
	if mediaType == eventStream || mediaType == "text/html" {
		return refusal
	}
	data, _ := io.ReadAll(io.LimitReader(body, enoughToExplain)) // the status alone will do
	reply, _ := catalog.Parse(data)                              // what cannot be parsed is no message
	if messages, err := screen(reply); err == nil {
		message, _ := jsonrpc.DecodeMessage([]byte(messages[0]))
		if reply, ok := message.(*jsonrpc.Response); ok && errors.As(reply.Error, &refusal.rpc) {
			return refusal
		}
	}
	refusal.body = strings.TrimSpace(string(data))
	return refusal
}
