package collect

import "testing"

func TestACommandKeepsAllButItsCredentials(t *testing.T) {
	for line, want := range map[string]string{
		`curl -H "Authorization: Bearer hunter22" https://a.example`: `curl -H "Authorization: Bearer ****" https://a.example`,
		`curl -H 'X-Api-Key: hunter22' https://a.example`:            `curl -H 'X-Api-Key: ****' https://a.example`,
		`curl -u ana:hunter22 https://ana:pw@a.example`:              `curl -u ana:**** https://ana:****@a.example`,
		`export DB_PASSWORD="two words"; log --token=hunter22`:       `export DB_PASSWORD="****"; log --token=****`,
		`log --password 'two words'`:                                 `log --password '****'`,
		`sshpass -p hunter22 ssh host; redis-cli -a hunter23 ping`:   `sshpass -p **** ssh host; redis-cli -a **** ping`,
		`notify q7Lm2Xv9Rt4Kp8Zw1`:                                   `notify ****(8d3fe7)`,

		`log --token $TOKEN; curl -H "Authorization: Bearer ${KEY}"`: "",
		`npx prettier --write "$CLAUDE_PROJECT_DIR"/src`:             "",
		`jq -r '.tool_input.file_path' | xargs gofmt -w`:             "",
		`mkdir -p /tmp/tmpa1b2c3d4/x && python3 hooks/check_v2.py`:   "",
	} {
		if want == "" {
			want = line
		}
		if got := maskLine(line); got != want {
			t.Errorf("%s\n got %s\nwant %s", line, got, want)
		}
	}
}
