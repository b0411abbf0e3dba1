package clients

import "strings"

// withoutBridge returns the remote server that an entry reaches through mcp-remote. An entry that spells out no URL stays as it is.
func (e Entry) withoutBridge() Entry {
	remote := e
	remote.Command = nil
	for i := 1; i < len(e.Command); i++ {
		word := e.Command[i]
		if e.Command[i-1] == "--header" {
			name, value, _ := strings.Cut(word, ":")
			remote.Headers = append(remote.Headers, name+": "+strings.TrimSpace(value))
		} else if remote.URL == "" && strings.Contains(word, "://") && !strings.Contains(word, " ") {
			remote.URL = word
		}
	}
	if remote.URL == "" {
		return e
	}
	return remote
}
