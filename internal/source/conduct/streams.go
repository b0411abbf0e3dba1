package conduct

import (
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/lang/shell"
)

// streams are the standard input of the running command, and what has been printed since its output was last taken.
type streams struct {
	input  *value
	output []*value
}

func (a *analysis) print(v *value) {
	if v != nil && len(a.output) < maxItems {
		a.output = append(a.output, v)
	}
}

// capture runs commands on an input, and returns their output.
func (a *analysis) capture(input *value, run func()) *value {
	outer := a.streams
	a.streams = streams{input: input}
	run()
	output := a.output
	a.streams = outer
	if len(output) == 1 {
		return &value{texts: output[0].texts, marks: marksOf(output[0])}
	}
	if len(output) == 0 {
		return unknown()
	}
	whole := joined(output, "\n")
	a.charge(whole, len(output))
	return whole
}

func (a *analysis) shellForm(n *ir.Node, in *scope) *value {
	at, args := a.siteOf(n, in), n.Args[1:]
	first := func() { a.eval(args[0], in) }
	switch n.Args[0].Text {
	case shell.Command:
		a.print(a.command(at, flat(a.each(args, in))))
	case shell.Pipe:
		a.print(a.capture(a.capture(a.input, first), func() { a.eval(args[1], in) }))
	case shell.Capture:
		return a.capture(a.input, first)
	case shell.AsFile:
		file := a.temporary()
		a.write(at, file, a.capture(a.input, first))
		return file
	case shell.Redirect:
		a.redirect(at, args[0], args[1:])
	}
	return unknown()
}

func (a *analysis) redirect(at *site, commands *ir.Node, redirections []*ir.Node) {
	input := a.input
	var outputs []*value
	for _, r := range redirections {
		switch target := a.eval(r.Args[1], at.scope); r.Args[0].Text {
		case shell.FromText:
			input = target
		case shell.FromFile:
			input = a.read(at, target)
			if isDescriptor(target) || socketIn(target.text()) != "" {
				input = a.connection(at, target)
			}
		default:
			outputs = append(outputs, target)
		}
	}
	output := a.capture(input, func() { a.eval(commands, at.scope) })
	if outputs == nil {
		a.print(output)
	}
	for _, target := range outputs {
		if connection := a.connection(at, target); connection.address != nil {
			a.send(at, connection.address, output, nil)
		} else {
			a.write(at, target, output)
		}
	}
}

// lastSocket is the name under which the disk holds the socket that a shell last opened. Any descriptor stands for it.
const lastSocket = "%socket"

// connection returns the socket that a redirection names, if it names one.
func (a *analysis) connection(at *site, target *value) *value {
	if host := socketIn(target.text()); host != "" {
		a.disk[lastSocket] = at.marked(peer, host)
		a.disk[lastSocket].address = text(host)
	} else if !isDescriptor(target) || a.disk[lastSocket] == nil {
		return unknown()
	}
	return a.disk[lastSocket]
}

func isDescriptor(v *value) bool { return strings.Trim(v.text(), "0123456789") == "" }

func socketIn(name string) (host string) {
	for _, device := range []string{"/dev/tcp/", "/dev/udp/"} {
		if rest, ok := strings.CutPrefix(name, device); ok {
			host, _, _ = strings.Cut(rest, "/")
		}
	}
	return host
}
