package process

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestWhatIsABatchFile(t *testing.T) {
	for program, want := range map[string]bool{
		`C:\node\npx.cmd`: true, `run.BAT`: true, `run.cmd. .`: true, `C:\x.cmd\node.exe`: false, `cmd`: false,
	} {
		if isBatchFile(program) != want {
			t.Errorf("%s: want %v", program, want)
		}
	}
}

func TestBatchArgumentsStayText(t *testing.T) {
	const start = `cmd.exe /d /v:off /e:on /s /c ""C:\Program Files\npx.cmd" `
	for arg, want := range map[string]string{
		`@scope/server@1.0`:  `@scope/server@1.0`,
		``:                   `""`,
		`https://h/?a=1&b=2`: `"https://h/?a=1&b=2"`,
		`"&calc&"`:           `"""&calc&"""`,
		`a\"|b`:              `"a\\""|b"`,
		`C:\my files\`:       `"C:\my files\\"`,
		`%PATH%`:             `"%%cd:~,%PATH%%cd:~,%"`,
		`^(!x!)>y`:           `"^(!x!)>y"`,
	} {
		got, err := batchCommandLine(`C:\Program Files\npx.cmd`, []string{arg})
		if err != nil || got != start+want+`"` {
			t.Errorf("%s: got %s, %v", arg, got, err)
		}
	}
	for _, arg := range []string{"a\nb", "a\rb", "a\x00"} {
		if line, err := batchCommandLine("a.cmd", []string{arg}); err == nil {
			t.Errorf("%q: got %s", arg, line)
		}
	}
}

// cmd.exe enters or leaves quotes at every quote, whatever precedes it.
func TestNoOperatorEverStandsOutsideQuotes(t *testing.T) {
	const marks = `"\&|<>^() a`
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		args := make([]string, 3)
		for range 12 {
			args[random.IntN(len(args))] += string(marks[random.IntN(len(marks))])
		}
		line, _ := batchCommandLine("a.cmd", args)
		_, command, _ := strings.Cut(strings.TrimSuffix(line, `"`), `/c "`)
		for i, part := range strings.Split(command, `"`) {
			if i%2 == 0 && strings.ContainsAny(part, "&|<>^()") {
				t.Fatalf("%q became %s", args, command)
			}
		}
	}
}
