// Package worker runs a parser in a copy of this program. Go can neither stop a goroutine nor recover from a stack
// overflow, so only a process gives a real bound to a parser that backtracks or recurses on hostile text.
package worker

import (
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
)

const (
	processName = "toolfence-parser"
	// idleTime is how long a process waits for the next text.
	idleTime = 2 * time.Second
)

// The limits that a text can pass.
var (
	ErrTooSlow  = errors.New("it takes far longer to parse than its size explains")
	ErrTooLarge = errors.New("it takes more than 768 MiB of memory to parse")
	ErrTooDeep  = errors.New("it is nested more than 1,000 levels deep")
)

// Job is a function that runs in other processes. Its package must call ServeIfAsked as it is initialised.
type Job[Result any] struct {
	name string
	work func(file string, text []byte) Result

	mu   sync.Mutex
	idle []*process
}

type request struct {
	File string
	Text []byte
}

// New returns a job with a name of its own. Its Result must be a type that gob can encode.
func New[Result any](name string, work func(file string, text []byte) Result) *Job[Result] {
	return &Job[Result]{name: name, work: work}
}

// Run does the job on one text. Several goroutines may call it at once.
func (j *Job[Result]) Run(file string, text []byte) (result Result, err error) {
	p := j.takeIdle()
	if p == nil {
		if p, err = start(j.name); err != nil {
			return result, fmt.Errorf("toolfence could not start its parser: %w", err)
		}
	}
	if p.requests.Encode(request{File: file, Text: text}) != nil || p.results.Decode(&result) != nil {
		return result, p.stop()
	}
	j.release(p)
	return result, nil
}

func (j *Job[Result]) takeIdle() *process {
	j.mu.Lock()
	defer j.mu.Unlock()
	for len(j.idle) > 0 {
		p := j.idle[0]
		j.idle = j.idle[1:]
		if p.expiry.Stop() {
			return p
		}
	}
	return nil
}

func (j *Job[Result]) release(p *process) {
	j.mu.Lock()
	defer j.mu.Unlock()
	p.expiry = time.AfterFunc(idleTime, func() { _ = p.stop() }) // it has not failed
	j.idle = append(j.idle, p)
}

type process struct {
	expiry   *time.Timer
	command  *exec.Cmd
	requests *gob.Encoder
	results  *gob.Decoder
	stderr   strings.Builder
}

func start(job string) (*process, error) {
	self := "/proc/self/exe" // it is still there when an upgrade has replaced the file
	if _, err := os.Stat(self); err != nil {
		if self, err = os.Executable(); err != nil {
			return nil, err
		}
	}
	p := &process{command: &exec.Cmd{Path: self, Args: []string{processName, job}, Env: []string{"GOTRACEBACK=none"}}}
	p.command.Stderr = &p.stderr
	stdin, err := p.command.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := p.command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p.requests, p.results = gob.NewEncoder(stdin), gob.NewDecoder(stdout)
	return p, p.command.Start()
}

// stop ends the process, and returns what made it fail.
func (p *process) stop() error {
	_ = p.command.Process.Kill() // it has usually ended
	err := p.command.Wait()
	said := p.stderr.String()
	for _, limit := range []error{ErrTooSlow, ErrTooLarge} {
		if said == limit.Error() {
			return limit
		}
	}
	if strings.Contains(said, "stack overflow") {
		return ErrTooDeep
	}
	return fmt.Errorf("its parser failed: %w", err)
}
