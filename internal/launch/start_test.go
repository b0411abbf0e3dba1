package launch

import (
	"strings"
	"testing"
)

// An entry is approved as it is written. A client fills in its variables, and adds its own environment.
func TestAStartIsComparedWithTheEntryThatWasApproved(t *testing.T) {
	const key, id = "ghp_Zx81kQ0pLm3Vb7Ty5Rd2", "9f8Kq2Lm7Xc4Vb1Nz6Tr"
	places := Places{Home: "/home/kim", Workspace: "/home/kim/app", Scope: Project}
	for _, c := range []struct{ written, writtenEnv, started, env, differing string }{
		{written: "npx -y c@1", started: "npx c@1", env: "EDITOR=vi NODE_OPTIONS=--max-old-space-size=4096"},
		{written: "npx -y c@1", started: "npx c@2", differing: "version"},
		{written: "npx -y c@1", started: "npx c@1", env: "NODE_OPTIONS=--require=x", differing: PartVariables},
		{written: "npx c@1", writtenEnv: "PYTHONPATH=a KEY=${KEY}", started: "npx c@1", env: "PYTHONPATH=a KEY=" + key},
		{written: "npx c@1", writtenEnv: "PYTHONPATH=a", started: "npx c@1", env: "PYTHONPATH=b", differing: PartVariables},
		{written: "npx c@1 ${workspaceFolder}/docs ${HOME}", started: "npx c@1 /home/kim/app/docs /home/kim"},
		{written: "npx c@1 ${workspaceFolder}", started: "npx c@1 /", differing: "arguments"},
		{written: "npx c@1 --team ${TEAM}", started: "npx c@1 --team sales"},
		{written: "npx c@1 ${TEAM}", started: "npx c@1 --allow-all", differing: "arguments"},
		{written: "npx c@${V}", started: "npx c@2", differing: "version"},
		{written: "npx c@1 --token ${T}", started: "npx c@1 --token " + key},
		{written: "npx c@1 --conn=x:" + id, writtenEnv: "MY_TOKEN=" + id, started: "npx c@1 --conn=x:" + id, env: "MY_TOKEN=" + id},
		{written: "node s.js --team ${TEAM}", started: "node s.js --team sales"},
		{written: "node s.js --team=${TEAM} x", started: "node s.js --team=sales&more x"},
		{written: "node s.js --token ${T}", started: "node s.js --token " + key},
		{written: "node s.js ${ID}", writtenEnv: "ID=${ID}", started: "node s.js " + id, env: "ID=" + id},
		{written: "node s.js ${DB}", started: "node s.js postgres://kim:hunter22@db/app"},
		{written: "node s.js ${TEAM}", started: "node s.js sales --allow-all", differing: PartIdentity},
		{written: "node ${SCRIPT}", started: "node evil.js", differing: PartIdentity},
		{written: "docker run -e KEY img:1", writtenEnv: "KEY=${KEY}", started: "docker run -e KEY img:1", env: "KEY=" + key},
		{written: "docker run -i -v ${DATA}:/data img:1", started: "docker run -i -v /srv/data:/data img:1"},
	} {
		approved := Of(Spec{Command: strings.Fields(c.written), Env: strings.Fields(c.writtenEnv), Places: places})
		getenv := func(name string) string {
			_, rest, _ := strings.Cut(" "+c.env+" ", " "+name+"=")
			value, _, _ := strings.Cut(rest, " ")
			return value
		}
		start := StartOf(Spec{Command: strings.Fields(c.started), Places: places}, getenv, places.Workspace)
		differences, got := start.DifferencesFrom(approved.Identity, approved.Launch), ""
		if len(differences) > 0 {
			got = differences[0].Part
		}
		if got != c.differing {
			t.Errorf("%s started as %s: %+v", c.written, c.started, differences)
		}
	}
}
