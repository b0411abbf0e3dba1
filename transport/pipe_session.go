package transport

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/wire"
)

var (
	errSessionEnded   = errors.New("the server has ended the session")
	errSessionRenewed = fmt.Errorf("%w, and whatever it kept for that session is lost; a new one has begun, so try again", errSessionEnded)
	errNoNewSession   = fmt.Errorf("%w, and gives no other like it; connect to it again", errSessionEnded)
)

// pipeSession is what one handshake has settled. The pipe's mutex guards its fields.
type pipeSession struct {
	// ctx ends with the session, and closes the server's own stream.
	ctx context.Context
	end context.CancelFunc
	// handshake is the agent's initialize. It is nil in the stateless revision.
	handshake *wire.Message
	header    http.Header
	// lists names the capabilities that the server declared and that have a list.
	lists []string
	// legacyURL is where requests go if the server speaks legacy SSE.
	legacyURL *url.URL
	// streamClosed is nil until the server's own stream is asked for, and is closed once there is none for good.
	streamClosed chan struct{}
}

func (p *pipe) newSession(handshake *wire.Message) *pipeSession {
	s := &pipeSession{handshake: handshake, header: http.Header{}}
	s.ctx, s.end = context.WithCancel(p.ctx)
	return s
}

func (p *pipe) replaceSession(s *pipeSession) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.session.end()
	p.session = s
}

func (p *pipe) currentSession() *pipeSession {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.session
}

func (p *pipe) sessionValue(s *pipeSession, header string) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return s.header.Get(header)
}

func (s *pipeSession) learnFrom(reply *wire.Message) {
	if revision := wire.Text(reply.Get("protocolVersion")); revision != "" && isVisibleASCII(revision) {
		s.header.Set(revisionHeader, revision)
	}
	capabilities, _ := catalog.Parse(reply.Get("capabilities")) // an error has none
	isAbsent := func(name string) bool { return !capabilities.Get(name).Exists() }
	s.lists = slices.DeleteFunc([]string{"tools", "prompts", "resources"}, isAbsent)
}

// disownsSession reports whether a POST was refused for its session. Servers built on the TypeScript SDK's example say so with a 400.
func disownsSession(err error) bool {
	refusal, isRefusal := errors.AsType[*statusError](err)
	if !isRefusal || errors.Is(err, errStreamLost) {
		return false
	}
	namesSession := strings.Contains(strings.ToLower(refusal.Error()+refusal.body), "valid session id")
	return refusal.code == http.StatusNotFound && !isUnsupported(err) || refusal.code == http.StatusBadRequest && namesSession
}

// postRenewing begins a new session if the server has ended this one, which an agent on stdio would not know to do.
// A call is not sent again, since it was let through for the lists of the old session.
func (p *pipe) postRenewing(x *exchange) error {
	p.renewing.Lock()
	s := p.currentSession()
	p.renewing.Unlock()
	if err := p.post(x.ctx, s, x); !errors.Is(err, errSessionEnded) || p.ctx.Err() != nil {
		return err
	}
	if err := p.renew(s); err != nil {
		return err
	}
	if method := x.first.Method; len(x.keys) > 1 || method != methodPing && !strings.HasSuffix(method, "/list") {
		return errSessionRenewed
	}
	return p.post(x.ctx, p.currentSession(), x)
}

// renew repeats the agent's handshake, unless another request has done so already. It then says that every list may have changed.
func (p *pipe) renew(ended *pipeSession) error {
	p.renewing.Lock()
	defer p.renewing.Unlock()
	if p.currentSession() != ended {
		return nil
	}
	var params [][]byte
	for _, member := range ended.handshake.Members {
		params = append(params, slices.Concat(wire.Quote(member.Key), []byte(":"), member.Value))
	}
	const request = `{"jsonrpc":"2.0","id":"toolfence-renewal","method":%q,"params":{%s}}`
	x := p.newExchange(fmt.Appendf(nil, request, methodInitialize, bytes.Join(params, []byte(","))))
	x.isOwn = true
	defer x.cancel()
	defer p.abandon(x)
	s := p.newSession(ended.handshake)
	err := p.postInTime(s, x)
	if err == nil && (!x.isAnswered() || p.sessionValue(s, revisionHeader) != p.sessionValue(ended, revisionHeader)) {
		err = errNoNewSession
	}
	if err != nil {
		s.end()
		return err
	}
	p.replaceSession(s)
	confirmation := p.newExchange(notification(methodInitialized))
	defer confirmation.cancel()
	p.notify(s, confirmation)
	for _, list := range s.lists {
		p.deliver(notification("notifications/" + list + "/list_changed"))
	}
	return nil
}

func notification(method string) []byte {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","method":%q}`, method)
}

// deleteSession asks for no new token, since a refresh that the exit cut short could spend the only refresh token.
func (p *pipe) deleteSession() {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(p.ctx), time.Second)
	defer cancel()
	p.mu.Lock()
	s, token := p.session, p.token
	p.mu.Unlock()
	if p.sessionValue(s, sessionHeader) == "" {
		return
	}
	if response, err := p.sendWith(ctx, token, outgoing{method: http.MethodDelete, session: s}); err == nil {
		_ = response.Body.Close()
	}
}
