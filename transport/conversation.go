package transport

import (
	"context"
	"net/url"
	"time"

	"github.com/toolfence/toolfence/catalog"
)

// Conversation is a session in which tools can be called. It ends with the context that it was opened in.
type Conversation struct {
	session  *session
	describe func(step string, err error) *Error
	end      func(patience time.Duration)
	// mirrorsParameters is set where a call must repeat some of its arguments as headers. tools then holds their schemas.
	mirrorsParameters bool
	tools             *catalog.Catalog
}

// Open implements Server.
func (e Endpoint) Open(ctx context.Context, client Client) (*Conversation, *Error) {
	address, err := url.Parse(e.URL)
	if err != nil {
		return nil, describe(stepHandshake, err)
	}
	o := newOrigin(e, address)
	s, err := o.connect(ctx, client)
	if err != nil {
		o.transport.CloseIdleConnections()
		return nil, o.describe(stepHandshake, err)
	}
	end := func(time.Duration) {
		s.close()
		o.transport.CloseIdleConnections()
	}
	return &Conversation{session: &s.session, describe: o.describe, end: end, mirrorsParameters: s.isStateless()}, nil
}

// Open implements Server.
func (cmd Command) Open(ctx context.Context, client Client) (*Conversation, *Error) {
	l := &launcher{command: cmd, client: client}
	err := l.connect(ctx)
	s := l.current
	if s == nil {
		return nil, cannotStart(cmd.Args[0], err)
	}
	end := func(patience time.Duration) {
		s.child.Dismiss(patience)
		s.stop()
	}
	if err != nil {
		defer end(0)
		return nil, s.describe(stepHandshake, err)
	}
	return &Conversation{session: &s.session, describe: s.describe, end: end}, nil
}

// Call calls a tool with arguments in JSON. A refusal by the server has the code "server-error".
func (c *Conversation) Call(ctx context.Context, tool string, arguments []byte) (catalog.Value, *Error) {
	if c.mirrorsParameters {
		header, err := c.parameterHeaders(ctx, tool, arguments)
		if err != nil {
			return catalog.Value{}, c.describe(listMethod(catalog.Tool), err)
		}
		ctx = context.WithValue(ctx, requestHeader{}, header)
	}
	// A call that failed may have had its effect, so it is not sent again.
	ctx = retriesThrottling.in(ctx)
	result, err := c.session.call(ctx, "tools/call", params{Name: &tool, Arguments: arguments})
	if err != nil {
		return result, c.describe("the call", err)
	}
	return result, nil
}

// Close ends the session. A child process is given that much time to exit by itself.
func (c *Conversation) Close(patience time.Duration) { c.end(patience) }
