package transport

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/toolfence/toolfence/catalog"
)

const (
	statelessRevision = "2026-07-28"
	// lastSessionRevision is the newest one that begins with initialize. A server should answer with its own.
	lastSessionRevision = "2025-11-25"

	methodDiscover    = "server/discover"
	methodInitialize  = "initialize"
	methodInitialized = "notifications/initialized"
	methodListen      = "subscriptions/listen"
	methodPing        = "ping"

	stepHandshake = "the handshake"
	stepListing   = "the listing"
)

// sessionRevisions begin with initialize. The newest is first.
var sessionRevisions = []string{lastSessionRevision, "2025-06-18", "2025-03-26", "2024-11-05"}

var errNotStateless = errors.New("the server does not offer revision " + statelessRevision)

func (s *session) isStateless() bool { return s.revision == statelessRevision }

func (s *session) discover(ctx context.Context) error {
	result, err := s.call(ctx, methodDiscover, params{})
	// During a roll-out, one instance may refuse the revision that the next one speaks.
	if supported, _ := supportedIn(err); slices.Contains(supported, statelessRevision) {
		result, err = s.call(ctx, methodDiscover, params{})
	}
	if err != nil {
		return err
	}
	return s.acceptDiscovery(result)
}

func (s *session) acceptDiscovery(result catalog.Value) error {
	if !offers(result, statelessRevision) {
		return errNotStateless
	}
	s.agree(statelessRevision, result)
	return nil
}

func offers(discovery catalog.Value, revision string) bool {
	for offered := range discovery.Get("supportedVersions").Elements() {
		if offered.Text() == revision {
			return true
		}
	}
	return false
}

func (s *session) initializeParams(revision string) params {
	return params{ProtocolVersion: revision, Capabilities: capabilitiesIn(revision), ClientInfo: new(s.client.implementation())}
}

func (s *session) initialize(ctx context.Context, revision string) error {
	result, err := s.call(ctx, methodInitialize, s.initializeParams(revision))
	if err != nil {
		return err
	}
	return s.acceptInitialization(result)
}

func (s *session) acceptInitialization(result catalog.Value) error {
	revision := result.Get("protocolVersion").Text()
	if revision == "" {
		return badReply(fmt.Errorf("its answer to %s names no protocolVersion", methodInitialize))
	}
	s.agree(revision, result)
	return nil
}

func (s *session) agree(revision string, hello catalog.Value) {
	s.revision, s.hello = revision, hello
	if !s.startedAt.IsZero() {
		s.startTime = time.Since(s.startedAt)
	}
}

// confirm ends a handshake that began with initialize.
func (s *session) confirm(ctx context.Context) error {
	return s.write(ctx, &jsonrpc.Request{Method: methodInitialized})
}

// olderRevisions returns those to offer after the newest was refused, or nil if it was not.
// A server may mind the revision or a capability that came with it, so only a refusal that names its revisions narrows the choice.
func olderRevisions(refusal error) []string {
	rpc := rpcErrorIn(refusal)
	status := statusOf(refusal)
	isBadRequest := slices.Contains([]int{http.StatusBadRequest, http.StatusNotAcceptable, http.StatusUnprocessableEntity}, status)
	mayMindRevision := isBadRequest || rpc != nil && (status == 0 || status == http.StatusInternalServerError)
	if !mayMindRevision || isUnsupported(refusal) {
		return nil
	}
	supported, areNamed := supportedIn(refusal)
	older := slices.Clone(sessionRevisions[1:])
	return slices.DeleteFunc(older, func(revision string) bool { return areNamed && !slices.Contains(supported, revision) })
}

// supportedIn returns the revisions that a refusal names.
func supportedIn(refusal error) (revisions []string, areNamed bool) {
	rpc := rpcErrorIn(refusal)
	if rpc == nil {
		return nil, false
	}
	data, _ := catalog.Parse(rpc.Data) // what cannot be parsed names nothing
	for revision := range data.Get("supported").Elements() {
		revisions = append(revisions, revision.Text())
	}
	return revisions, revisions != nil
}
