package launch

import (
	"path"
	"strings"
)

var runners = map[string]Runner{"node": Node, "nodejs": Node, "tsx": Node, "ts-node": Node, "python": Python}

const maxFolderBytes = 256

// Command returns what shell code may start.
func Command(code string) (s Starts) {
	s.addCommand(code)
	return s
}

// addCommand takes any word for a path, since one that names no code does no harm.
func (s *Starts) addCommand(code string) {
	// A quoted variable is joined to the path after it, as in "$HERE"/server.js.
	code = strings.NewReplacer(`"/`, "/", `)/`, " /", `\`, "/").Replace(code)
	folder := ""
	for command := range strings.FieldsFuncSeq(code, func(r rune) bool { return strings.ContainsRune(";&|\n", r) }) {
		runner, previous, before := Unknown, "", len(s.Programs)
		for word := range strings.FieldsFuncSeq(command, func(r rune) bool { return strings.ContainsRune(" \t\"'`,[]()", r) }) {
			next, isRunner := runners[strings.TrimRight(path.Base(word), "0123456789.")]
			module, _, namesObject := strings.Cut(word, ":")
			switch {
			case strings.HasPrefix(word, "#"):
			case previous == "cd":
				folder = word
			case previous == "-m":
				s.Modules, runner = append(s.Modules, word), Unknown
			case isRunner:
				runner = next
			case strings.HasPrefix(word, "-"):
				if _, value, hasValue := strings.Cut(word, "="); hasValue {
					s.Programs = append(s.Programs, Program{Path: value})
				}
			case namesObject && !strings.Contains(word, "://"): // as uvicorn and fastmcp take it
				s.Modules, s.Programs = append(s.Modules, module), append(s.Programs, Program{Path: module})
			case previous == "--env-file":
			case previous == "-r", previous == "--require", previous == "--import", previous == "--loader":
				s.Programs = append(s.Programs, Program{Path: word, Runner: runner})
			default:
				s.Programs, runner = append(s.Programs, Program{Path: word, Runner: runner}), Unknown
			}
			previous = word
		}
		s.addWithin(folder, s.Programs[before:])
	}
}

// addWithin adds programs again as they are found after a "cd", which may have been undone since.
func (s *Starts) addWithin(folder string, programs []Program) {
	if folder == "" || len(folder) > maxFolderBytes {
		return
	}
	for _, program := range programs {
		program.Path = path.Join(folder, program.Path)
		s.Programs = append(s.Programs, program)
	}
}
