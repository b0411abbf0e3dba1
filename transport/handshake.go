package transport

import (
	"context"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/toolfence/toolfence/catalog"
)

const (
	statelessRevision = "2026-07-28"
	// lastSessionRevision is the newest one that begins with initialize. A server answers with its own.
	lastSessionRevision = "2025-11-25"

	methodDiscover   = "server/discover"
	methodInitialize = "initialize"
	methodPing       = "ping"

	stepHandshake = "the handshake"
)

// handshake is a way to open a session.
type handshake int

const (
	byInitialize handshake = iota
	byDiscovery
)

var errNotStateless = errors.New("the server does not offer revision " + statelessRevision)

func (s *session) discover(ctx context.Context) error {
	result, err := s.call(ctx, methodDiscover, params{})
	if err != nil {
		return err
	}
	return s.acceptDiscovery(result)
}

func (s *session) acceptDiscovery(result catalog.Value) error {
	for offered := range result.Get("supportedVersions").Elements() {
		if offered.Text() == statelessRevision {
			s.revision = statelessRevision
			s.hello = result
			return nil
		}
	}
	return errNotStateless
}

func (s *session) initializeParams() params {
	return params{ProtocolVersion: lastSessionRevision, Capabilities: &struct{}{}, ClientInfo: new(s.client.implementation())}
}

func (s *session) initialize(ctx context.Context) error {
	result, err := s.call(ctx, methodInitialize, s.initializeParams())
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
	s.revision = revision
	s.hello = result
	return nil
}

// confirm ends a handshake that began with initialize.
func (s *session) confirm(ctx context.Context) error {
	return s.write(ctx, &jsonrpc.Request{Method: "notifications/initialized"})
}
