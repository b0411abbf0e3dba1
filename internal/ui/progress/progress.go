// Package progress shows one line on a terminal while work is slow, and leaves no trace of it.
package progress

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
)

const (
	// Work that ends sooner shows nothing.
	delay    = 300 * time.Millisecond
	interval = 100 * time.Millisecond
	erase    = "\r\x1b[K"
)

// Line is a progress line for some number of tasks.
type Line struct {
	mu          sync.Mutex
	text        string
	done, total int
}

// New returns a line that is not yet shown.
func New(total int) *Line { return &Line{total: total} }

// Step records what a task is doing. An empty step means that it has ended.
func (l *Line) Step(task, step string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if step == "" {
		l.done++
	} else {
		l.text = step + " · " + task
	}
}

// Show draws the line until the function it returns is called.
func (l *Line) Show(terminal io.Writer, width int) (hide func()) {
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		started := time.Now()
		wait := delay
		for frame := 0; ; frame++ {
			select {
			case <-stop:
				if frame > 0 {
					_, _ = io.WriteString(terminal, erase)
				}
				return
			case <-time.After(wait):
				text := l.draw(frame, time.Since(started))
				_, _ = io.WriteString(terminal, erase+ansi.Truncate(text, width-1, "…"))
				wait = interval
			}
		}
	}()
	return func() {
		close(stop)
		<-stopped
	}
}

func (l *Line) draw(frame int, elapsed time.Duration) string {
	spinner := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.total > 1 {
		const barWidth = 24
		filled := barWidth * l.done / l.total
		bar := strings.Repeat("█", filled) + strings.Repeat("░", barWidth-filled)
		return fmt.Sprintf("%s %d of %d targets · %ds", bar, l.done, l.total, int(elapsed.Seconds()))
	}
	return fmt.Sprintf("%c %ds · %s", spinner[frame%len(spinner)], int(elapsed.Seconds()), l.text)
}
