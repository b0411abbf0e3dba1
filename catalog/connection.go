package catalog

import "time"

// Wire is the transport that a live server answered on.
type Wire string

// The transports of MCP.
const (
	StreamableHTTP Wire = "streamable-http"
	LegacySSE      Wire = "sse"
	Stdio          Wire = "stdio"
)

// Outcome is how a server answered a request that a careful server turns away.
type Outcome uint8

// The outcomes of such a request.
const (
	NotTried Outcome = iota
	Accepted
	Refused
	// Unanswered means that neither acceptance nor refusal was seen.
	Unanswered
)

// Connection is what was observed while a live server was listed.
type Connection struct {
	Wire Wire
	// ProtocolVersion is the agreed revision, or "" if the handshake failed.
	ProtocolVersion string
	// HTTP is nil for a stdio server, and for one that sent no HTTP response.
	HTTP *HTTPFacts
	// StdoutNoise is the first line on a child's stdout that was no MCP message.
	StdoutNoise string
	// UndeclaredLists are the kinds that were listed although the server declared no such capability.
	UndeclaredLists []Kind
	// DeclaresTools is set if the handshake said that the server has tools.
	DeclaresTools bool
	// MissingLists are the kinds that the server declared, but has no method to list.
	MissingLists []Kind
	// MissingApps are the ui:// resources that the server named, but does not have.
	MissingApps []string
	// OtherEraItems are the items that only the second listing brought, of a server that speaks both protocol eras.
	OtherEraItems []*Item
}

// HTTPFacts is what an HTTP connection showed.
type HTTPFacts struct {
	// Loopback is set if every response came straight from a loopback address, whatever the host is called.
	Loopback bool
	// TLSVersion is a crypto/tls version number, or 0 for plain HTTP.
	TLSVersion        uint16
	CertificateExpiry time.Time
	// CertificateLifetime is the whole period for which the certificate was issued.
	CertificateLifetime time.Duration
	RateLimitHeaders    bool
	SentCredentials     bool
	// AnonymousListing is how listing without credentials went.
	AnonymousListing Outcome
	// ForeignOrigin is how a request with another site's Origin header went.
	ForeignOrigin Outcome
	// SessionIDInvalid is set if the session id held anything but visible ASCII.
	SessionIDInvalid bool
	// Challenges are the WWW-Authenticate headers of a 401, and nil if there was no 401.
	Challenges []string
	// OAuth is nil unless the server shows signs of using it.
	OAuth *OAuthFacts
}
