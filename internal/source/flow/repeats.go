package flow

import (
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/value"
)

// cause is one input's use in one function. Among flows that are high or doubted, each text that is built and each kind
// of use is a flaw of its own.
type cause struct {
	function    *ir.Function
	weakness    catalog.Weakness
	tool, input string
	template    string
	use         use
}

// origin is the part of a cause that holds in every function.
func (flow *finding) origin() cause {
	return cause{weakness: flow.Weakness, tool: flow.Name, input: flow.Input}
}

func (flow *finding) cause() cause {
	c := flow.origin()
	c.function = flow.function
	if flow.isHigh() || flow.Doubt != "" {
		c.template, c.use = flow.template, flow.use
	}
	return c
}

// templateOf returns the text that a call is given first, with holes for what is not known.
func templateOf(call *interp.Call) string {
	if o := value.Join(call.Receiver, call.Args.Argument(0)).First(value.Text); o != nil {
		return o.Text
	}
	return ""
}

func (flow *finding) line() int { return flow.Steps[len(flow.Steps)-1].Line }

// isSlight reports whether a flow only tests for a file, or makes or lists a folder that is the tool's job.
func (flow *finding) isSlight() bool {
	return isOneOf(existenceTests, flow.Call) || flow.ByDesign && (isOneOf(folderMakers, flow.Call) || isOneOf(folderListers, flow.Call))
}

// buildsItsPath reports whether the input is put into the path just before the call, so that a guard would belong there.
func (flow *finding) buildsItsPath() bool {
	return !flow.ByDesign && len(flow.Steps) > 1 && strings.HasPrefix(flow.Steps[len(flow.Steps)-2].Text, "is joined")
}

func (flow *finding) outranks(other *finding) bool {
	if flow.isSlight() != other.isSlight() {
		return other.isSlight()
	}
	return rank(&flow.Flow) > rank(&other.Flow)
}

// markRepeats lets the worst flow of each cause, and the first among equals, stand for the others.
func markRepeats(found []*finding) {
	worst := map[cause]*finding{}
	// isUsed holds the inputs that do more than slight harm, in whichever function.
	isUsed := map[cause]bool{}
	for _, flow := range found {
		if kept := worst[flow.cause()]; kept == nil || flow.outranks(kept) {
			worst[flow.cause()] = flow
		}
		if !flow.isSlight() {
			isUsed[flow.origin()] = true
		}
	}
	for _, flow := range found {
		if kept := worst[flow.cause()]; kept != flow {
			flow.IsRepeat = true
			addNames(&kept.Flow, &flow.Flow)
			kept.OtherLines = append(kept.OtherLines, flow.line())
		} else {
			flow.IsRepeat = flow.isSlight() && isUsed[flow.origin()] && !flow.buildsItsPath()
		}
	}
}
