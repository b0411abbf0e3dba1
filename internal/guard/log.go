package guard

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolfence/toolfence/internal/detect/glyph"
	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/internal/ui/words"
)

// The kinds of event.
const (
	EventLaunch  = "launch"
	EventHidden  = "hidden"
	EventRefused = "refused"
	EventCall    = "call"
	EventResult  = "result"
)

// Event is one line of the log. It holds no argument and no result.
type Event struct {
	Time   time.Time `json:"time"`
	Server string    `json:"server"`
	Event  string    `json:"event"`
	Tool   string    `json:"tool,omitempty"`
	// Kind and Name are those of an item other than a tool.
	Kind   string `json:"kind,omitempty"`
	Name   string `json:"name,omitempty"`
	RuleID string `json:"ruleId,omitempty"`
	// Withheld is set if a result did not reach the agent, and Monitor if nothing was blocked for that reason.
	Withheld bool `json:"withheld,omitzero"`
	Monitor  bool `json:"monitor,omitzero"`
}

const (
	// maxLogBytes is where a capped log is moved aside, in place of the one before.
	maxLogBytes = 4 << 20
	// flushDelay gathers the routine events of a busy session into one write.
	flushDelay = 100 * time.Millisecond
)

// Log appends events to a file that other guards may be writing too.
type Log struct {
	Path string
	// Server names the server in each event.
	Server   string
	IsCapped bool
	Mask     func(string) string
	// Tell is given what a person should see, for standard error.
	Tell func(string)

	mu      sync.Mutex
	file    *os.File
	waiting []Event
	// writing keeps events in order. It is held without mu, so that no request waits for the disk.
	writing   sync.Mutex
	hasFailed bool
}

// Open creates the file, for its owner alone.
func (l *Log) Open() (err error) {
	if l.IsCapped {
		err = os.MkdirAll(filepath.Dir(l.Path), 0o700)
	}
	if err == nil {
		l.file, err = os.OpenFile(l.Path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	}
	if err != nil {
		return fmt.Errorf("cannot write the log %s: %w", l.Path, textfile.Cause(err))
	}
	return nil
}

// Launched logs the start of the server. rule is set if the lock does not allow it, and isMonitor if it starts all the same.
func (l *Log) Launched(rule string, isMonitor bool) {
	l.add(Event{Event: EventLaunch, RuleID: rule, Monitor: isMonitor && rule != ""})
}

func (l *Log) tell(message string) { l.Tell("guard: " + message) }

// add writes at once what was blocked or found, so that it is there by the time that the agent hears of it.
func (l *Log) add(e Event) {
	const mostWaiting = 4096
	e.Time, e.Server = time.Now().UTC().Truncate(time.Millisecond), l.Server
	l.mu.Lock()
	l.waiting = append(l.waiting, e)
	count := len(l.waiting)
	l.mu.Unlock()
	isRoutine := e.Event == EventCall || e.RuleID == ruleUnjudged
	switch {
	case !isRoutine || count >= mostWaiting:
		l.Flush()
	case count == 1:
		time.AfterFunc(flushDelay, l.Flush)
	}
}

// Flush writes the events that are waiting.
func (l *Log) Flush() {
	l.writing.Lock()
	defer l.writing.Unlock()
	l.mu.Lock()
	events := l.waiting
	l.waiting = nil
	l.mu.Unlock()
	if l.file == nil || events == nil {
		return
	}
	_, err := l.file.Write(l.linesOf(events))
	if err == nil && l.IsCapped {
		err = l.rotate()
	}
	if err != nil && !l.hasFailed {
		l.hasFailed = true
		l.tell(fmt.Sprintf("the log %s is missing events: %v", l.Path, textfile.Cause(err)))
	}
}

func (l *Log) linesOf(events []Event) (lines []byte) {
	const longestName = 200
	shown := map[string]string{"": ""}
	show := func(name string) string {
		if _, isKnown := shown[name]; !isKnown {
			shown[name] = words.Shorten(l.Mask(name), longestName)
		}
		return shown[name]
	}
	for _, e := range events {
		e.Tool, e.Name = show(e.Tool), show(e.Name)
		line, _ := json.Marshal(e, jsontext.AllowInvalidUTF8(true)) // it holds nothing that could fail
		lines = append(append(lines, line...), '\n')
	}
	return glyph.EscapeUnseenInJSON(string(lines))
}

// rotate moves a full log aside, unless another guard has, and begins a new one.
func (l *Log) rotate() error {
	own, err := l.file.Stat()
	if err != nil || own.Size() < maxLogBytes {
		return err
	}
	_ = l.file.Close() // Windows moves no open file
	if current, err := os.Stat(l.Path); err == nil && os.SameFile(own, current) {
		_ = os.Rename(l.Path, l.Path+".1") // if another guard holds it, a later write tries again
	}
	return l.Open()
}
