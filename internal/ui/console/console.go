// Package console deals with the person at the terminal: questions, progress and Ctrl-C.
package console

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/toolfence/toolfence/render"
)

// Width returns a terminal's number of columns, or 0 for a stream that is no terminal.
func Width(stream *os.File) int {
	const usualWidth = 80
	width, _, err := term.GetSize(int(stream.Fd()))
	switch {
	case err != nil:
		return 0
	case width == 0:
		return usualWidth
	}
	return width
}

// TakesEscapes reports whether a stream is a terminal that can show colour and move its cursor.
func TakesEscapes(stream *os.File) bool { return Width(stream) > 0 && os.Getenv("TERM") != "dumb" }

// Tell writes a message on stderr, each line under the program's name and with nothing hidden in it.
func Tell(message string) {
	for line := range strings.Lines(message) {
		fmt.Fprintln(os.Stderr, "toolfence:", render.Visible(strings.TrimSuffix(line, "\n")))
	}
}

// AskToStart shows the commands of one file and asks whether to start them. With nobody to ask, the answer is no.
func AskToStart(path string, commands []string) bool {
	if Width(os.Stdin) == 0 || Width(os.Stderr) == 0 {
		return false
	}
	fmt.Fprintf(os.Stderr, "%s starts these commands, which would run with your rights:\n", render.Visible(path))
	for _, command := range commands {
		fmt.Fprintln(os.Stderr, " ", render.Visible(command))
	}
	fmt.Fprint(os.Stderr, "Start them? [y/N] ")
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
