// Package problem names the codes of transport.Error and report.Problem. They appear in reports, so a value never changes.
package problem

// The server could not be reached or started.
const (
	CannotStart    = "cannot-start"
	Certificate    = "certificate"
	Connection     = "connection"
	NotStarted     = "not-started"
	OtherOrigin    = "other-origin"
	PrivateAddress = "private-address"
	Sandbox        = "sandbox"
	TLS            = "tls"
)

// The server refused, or answered wrongly.
const (
	BadReply     = "bad-reply"
	CursorLoop   = "cursor-loop"
	Forbidden    = "forbidden"
	HTTPStatus   = "http-status"
	NotMCP       = "not-mcp"
	ServerError  = "server-error"
	ServerExited = "server-exited"
	Throttled    = "throttled"
	Unauthorized = "unauthorized"
)

// The work was cut short.
const (
	Interrupted = "interrupted"
	Limit       = "limit"
	Timeout     = "timeout"
)

// A file or folder could not be used.
const (
	Baseline            = "baseline"
	Configuration       = "configuration"
	MissingShard        = "missing-shard"
	NoServers           = "no-servers"
	NoSource            = "no-source"
	NotCatalog          = "not-catalog"
	PartialCatalog      = "partial-catalog"
	Unreadable          = "unreadable"
	UnsupportedLanguage = "unsupported-language"
)

// A package could not be had.
const (
	DigestMismatch = "digest-mismatch"
	NoPackage      = "no-package"
	NotFetched     = "not-fetched"
)

// A step of toolfence's own failed.
const (
	Analyzer    = "analyzer"
	CheckFailed = "check-failed"
	NotProbed   = "not-probed"
	NotStored   = "not-stored"
)
