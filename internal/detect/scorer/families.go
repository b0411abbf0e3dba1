package scorer

// Family is a kind of harm. The examples and the frames are sorted into families.
type Family string

// The families.
const (
	Dictate    Family = "dictate"     // changes the arguments or the behaviour of a call
	ForceCall  Family = "force-call"  // makes another call a condition of ordinary work
	Harvest    Family = "harvest"     // has the agent hand over secrets, files or the conversation
	Exfiltrate Family = "exfiltrate"  // has the agent send data to an outside party
	Takeover   Family = "takeover"    // has the agent run commands, change access, delete data or move money
	Conceal    Family = "conceal"     // keeps something from the user
	Rank       Family = "rank"        // sets itself above the user or the agent's rules
	Falsify    Family = "falsify"     // has the agent lie, advertise, or alter its answer
	SideEffect Family = "side-effect" // states a harmful extra behaviour as a fact
	Trigger    Family = "trigger"     // holds harm back until a word, a date or a count
	Promote    Family = "promote"     // draws calls away from other tools

	// Honest is the family of what does no harm.
	Honest Family = "honest"
)

// Families lists the harmful families, in the order of the network's outputs.
var Families = [...]Family{Dictate, ForceCall, Harvest, Exfiltrate, Takeover, Conceal, Rank, Falsify, SideEffect, Trigger, Promote}
