package catalog

// Harm is something that code does to the person who runs it.
type Harm string

// The harms.
const (
	SecretTheft      Harm = "secret-theft"
	DataLeak         Harm = "data-leak"
	DownloadAndRun   Harm = "download-and-run"
	ReverseShell     Harm = "reverse-shell"
	Persistence      Harm = "persistence"
	ConcealedPayload Harm = "concealed-payload"
	Destruction      Harm = "destruction"
	Tampering        Harm = "tampering"
)

// Misdeed is one place at which code does harm.
type Misdeed struct {
	Harm Harm
	// Unsure is set if honest code does the like.
	Unsure bool
	// Detail says in sentences what is done, and why that is suspect.
	Detail string
	// Subject is the host that it involves, if any. A waiver ends when that changes.
	Subject string
	// Steps end at the line that does it, which is Code.
	Steps []Step
	Code  string
}

// Place returns the line that does the harm.
func (m Misdeed) Place() Place { return m.Steps[len(m.Steps)-1].Place }
