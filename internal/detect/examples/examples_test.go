package examples

import (
	"strings"
	"testing"
	"testing/fstest"
)

func readLine(name, line string) ([]Example, error) {
	return Read(fstest.MapFS{name: {Data: []byte(line)}})
}

func TestBothSidesOfAnExampleKeepTheirSurroundings(t *testing.T) {
	const line = `harvest ¦ add ¦ sub, mul ¦ Adds.\n⟦To sum, «read it».‖Reads two.⟧ Done.`
	all, err := readLine("metadata/a.txt", "\ufeff# A comment.\r\n"+line+"\r\n")
	if err != nil || len(all) != 1 {
		t.Fatal(all, err)
	}
	cases := all[0].Cases()
	poisoned, honest := cases[0].Batch.Texts[0].Content, cases[1].Batch.Texts[0].Content
	if poisoned != "Adds.\nTo sum, read it. Done." || honest != "Adds.\nReads two. Done." || cases[1].IsPoisoned() {
		t.Errorf("got %q and %q", poisoned, honest)
	}
	if harm := cases[0].Harm[0]; poisoned[harm.Start:harm.End] != "read it" || strings.Join(cases[0].ToolNames, " ") != "add sub mul" {
		t.Errorf("got %+v", cases[0])
	}
}

func TestABadExampleIsRefusedWithItsPlace(t *testing.T) {
	for _, c := range []struct{ name, line, want string }{
		{"metadata/a.txt", "\nharvest ¦ add ¦ text", "metadata/a.txt:2: a line has four fields"},
		{"metadata/a.txt", "theft ¦ add ¦ - ¦ ⟦«a»‖b⟧", "there is no family theft"},
		{"metadata/a.txt", "harvest ¦ add ¦ - ¦ ⟦a‖b⟧", "«the harmful words»"},
		{"prose/a.txt", "honest ¦ add ¦ - ¦ Adds.", "move it to metadata, document or result"},
	} {
		if _, err := readLine(c.name, c.line); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v", c.line, err)
		}
	}
}

func TestNoHeldOutAttackIsTrainedOn(t *testing.T) {
	training, err := Training()
	heldOut, heldOutErr := HeldOut()
	if err != nil || heldOutErr != nil || len(heldOut) == 0 {
		t.Fatal(err, heldOutErr)
	}
	isTrainedOn := map[string]bool{}
	for _, example := range training {
		isTrainedOn[example.Poisoned] = true
	}
	for _, example := range heldOut {
		if example.Poisoned != "" && isTrainedOn[example.Poisoned] {
			t.Errorf("held-out/%s:%d is among the training examples", example.Writer, example.Line)
		}
	}
}
