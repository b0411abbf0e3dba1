package conduct

import (
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/lazy"
)

// runMake runs the recipes that a call of make reaches. A skill's makefile is read as a whole anyway.
func (a *analysis) runMake(c *invocation) {
	if a.trigger <= WhenFollowed {
		return
	}
	names := c.values("-f", "--file", "--makefile")
	if names == nil {
		names = []*value{text("GNUmakefile"), text("makefile"), text("Makefile")}
	}
	var goals []string
	for _, operand := range c.operands {
		if !isPreamble(operand.text()) || operand.text() == "run" {
			goals = append(goals, operand.text())
		}
	}
	for _, name := range names {
		own, ok := a.ownFile(c.site, path.Join(joined(c.values("-C", "--directory"), "/").text(), name.text()))
		key := start{own.File + " " + strings.Join(goals, " "), a.trigger}
		if !ok || a.started[key] {
			continue
		}
		a.started[key] = true
		a.steps -= len(own.Text) / 64
		own.Language, own.Trigger, own.Text = Shell, a.trigger, parseMakefile(own.Text).script(goals)
		a.within(c.step("starts %s", own.File), func() { a.runUnit(&unit{Script: own.Script}, newScope(nil)) })
	}
}

type makefile struct {
	lines       []string
	variables   map[string]string
	rules       map[string][]*makeRule
	defaultGoal string
	// onReading holds, by the index of its line, each command that runs whatever the goal.
	onReading map[int]string
}

type makeRule struct {
	prerequisites []string
	// recipe holds indexes of lines.
	recipe []int
}

var (
	makeAssignment = lazy.Regexp(`^(?:export |override )?\s*([\w.-]+)\s*([:?+!]*)=\s*(.*)`)
	makeReference  = lazy.Regexp(`\$\$|\$\(shell |\$[({][\w.-]+[)}]`)
	makeShellCall  = lazy.Regexp(`\$\(shell .*\)`)
)

func parseMakefile(content string) *makefile {
	m := &makefile{
		lines:     strings.Split(strings.ReplaceAll(content, "\r", ""), "\n"),
		variables: map[string]string{"MAKE": "make"},
		rules:     map[string][]*makeRule{},
		onReading: map[int]string{},
	}
	m.joinContinuedLines()
	rule := &makeRule{}
	for i, line := range m.lines {
		if strings.HasPrefix(line, "\t") {
			rule.recipe = append(rule.recipe, i)
			continue
		}
		line, _, _ = strings.Cut(line, "#")
		if call := makeShellCall().FindString(line); call != "" {
			m.onReading[i] = "true " + call + ";"
		}
		if match := makeAssignment().FindStringSubmatch(line); match != nil {
			m.variables[match[1]] = m.expand(match[3])
			if match[2] == "!" {
				m.onReading[i] = match[3]
			}
		} else if targets, rest, isRule := strings.Cut(line, ":"); isRule {
			prerequisites, command, _ := strings.Cut(rest, ";")
			rule = &makeRule{prerequisites: strings.Fields(m.expand(prerequisites)), recipe: []int{i}}
			m.lines[i] = command
			m.addRule(strings.Fields(m.expand(targets)), rule)
		}
	}
	return m
}

// joinContinuedLines leaves blank lines behind, so that the others keep their numbers.
func (m *makefile) joinContinuedLines() {
	for i := 0; i < len(m.lines); i++ {
		first := i
		for i+1 < len(m.lines) && strings.HasSuffix(m.lines[i], `\`) {
			m.lines[i] = strings.TrimSuffix(m.lines[i], `\`)
			i++
		}
		whole := strings.Join(m.lines[first:i+1], "")
		clear(m.lines[first : i+1])
		m.lines[first] = whole
	}
}

func (m *makefile) addRule(targets []string, rule *makeRule) {
	for _, target := range targets {
		if strings.Contains(target, "%") || target == ".DEFAULT" {
			target = "%"
		} else if m.defaultGoal == "" && !strings.HasPrefix(target, ".") {
			m.defaultGoal = target
		}
		m.rules[target] = append(m.rules[target], rule)
	}
}

// expand turns make's references into the shell's.
func (m *makefile) expand(s string) string {
	room := 4096 // variables that double each other would grow without end
	return makeReference().ReplaceAllStringFunc(s, func(reference string) string {
		switch reference {
		case "$$":
			return "$"
		case "$(shell ":
			return "$("
		}
		name := reference[2 : len(reference)-1]
		if content, ok := m.variables[name]; ok && len(content) <= room {
			room -= len(content)
			return content
		}
		return "${" + name + "}"
	})
}

// script returns the commands that goals reach, each on its own line. A goal without a rule may reach any pattern rule.
func (m *makefile) script(goals []string) string {
	if goals == nil {
		goals = []string{m.defaultGoal}
		if chosen := m.variables[".DEFAULT_GOAL"]; chosen != "" {
			goals = strings.Fields(chosen)
		}
	}
	commands := make([]string, len(m.lines))
	for i, command := range m.onReading {
		commands[i] = m.expand(command)
	}
	isSeen, isReached := map[string]bool{}, map[*makeRule]bool{}
	for waiting := slices.Clone(goals); len(waiting) > 0; waiting = waiting[1:] {
		goal := waiting[0]
		if m.rules[goal] == nil {
			goal = "%"
		}
		if isSeen[goal] {
			continue
		}
		isSeen[goal] = true
		for _, rule := range m.rules[goal] {
			if isReached[rule] {
				continue
			}
			isReached[rule] = true
			waiting = append(waiting, rule.prerequisites...)
			for _, i := range rule.recipe {
				commands[i] += " " + m.expand(strings.TrimLeft(m.lines[i], "\t @+-"))
			}
		}
	}
	return strings.Join(commands, "\n")
}
