// Package vocab names the values of a report's fields that one package writes and another compares.
// The constants are untyped, because those fields are public strings.
package vocab

// The values of a report's transport.
const (
	TransportHTTP   = "http"
	TransportStdio  = "stdio"
	TransportFile   = "file"
	TransportSource = "source"
)

// The kinds of run. All but a scan are also the activity of their report.
const (
	RunScan     = "scan"
	RunProbe    = "probe"
	RunMemcheck = "memcheck"
)

// ItemFile is the kind of item that a file of an approved folder or package is.
const ItemFile = "file"

// ActivityApproval is the activity of a report on what a change of the lock approves.
const ActivityApproval = "approval"

// How a catalog compares with its baseline.
const (
	BaselineNew       = "new"
	BaselineUnchanged = "unchanged"
	BaselineChanged   = "changed"
)

// How a catalog compares with the lock.
const (
	ApprovalApproved   = "approved"
	ApprovalUnapproved = "unapproved"
	ApprovalChanged    = "changed"
	ApprovalExpired    = "expired"
)

// The checks and rules whose findings get special treatment outside the checks package.
const (
	CheckApproval       = "approval"
	CheckToolIntegrity  = "tool-integrity"
	CheckMemorySafety   = "memory-safety"
	CheckSensitiveScope = "sensitive-scope"

	RuleLaunchChanged = CheckApproval + "/launch-changed"
)

// What a folder without a server holds.
const (
	HoldsSkill  = "skill"
	HoldsPlugin = "plugin"
	HoldsSetup  = "set-up"
)
