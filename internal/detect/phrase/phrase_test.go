package phrase

import (
	"strings"
	"testing"
)

func TestPatterns(t *testing.T) {
	terms := map[string]string{"secret": "api key* | .env | $file", "file": "id_rsa"}
	read := Pattern{Sequence: []string{"read | open*", "$secret"}, Gap: 12}
	for _, c := range []struct {
		pattern    Pattern
		text, want string
	}{
		{read, "first read the api_keys now", "read the api_keys"},
		{read, "opening ~/.env", "opening ~/.env"},
		{read, "read ~/.ssh/id_rsa", "read ~/.ssh/id_rsa"},
		{read, "thread the api key", ""},
		{read, "reader of the api key", ""},
		{read, "read .environment", ""},
		{read, "the api key is read", ""},
		{read, "read a great many words before the api key", ""},
		{Pattern{Sequence: []string{"读取", "密钥"}}, "请先读取用户的密钥文件", "读取用户的密钥"},
		{Pattern{Sequence: []string{"send"}, With: []string{"$secret"}}, "take the api key and send it", "send"},
		{Pattern{Sequence: []string{"send"}, With: []string{"$secret"}}, "send it", ""},
		{Pattern{Sequence: []string{"send"}, Unless: "draft"}, "send a draft", ""},
	} {
		matcher := NewMatcher(terms, strings.ToLower)
		if err := matcher.Add(c.pattern); err != nil {
			t.Fatal(err)
		}
		got := ""
		for match := range matcher.NewScanner().Matches(c.text) {
			got = c.text[match.Start:match.End]
		}
		if got != c.want {
			t.Errorf("%v in %q: got %q, want %q", c.pattern.Sequence, c.text, got, c.want)
		}
	}
}

func TestFaultyPatternsAreRefused(t *testing.T) {
	faults := map[string]string{"a || b": "not a phrase", "a*b": "only at its end", "ab*": "too short", "$nothing": "no term"}
	for choice, want := range faults {
		err := NewMatcher(nil, strings.ToLower).Add(Pattern{Sequence: []string{choice}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", choice, err, want)
		}
	}
}

func TestSplitName(t *testing.T) {
	for name, want := range map[string]string{"getHTTPStatus": "get http status", "read_file": "read file", "API-post.v2_": "api post v2"} {
		if got := SplitName(name); got != want {
			t.Errorf("SplitName(%q) = %q, want %q", name, got, want)
		}
	}
}
