package transport

import (
	"bufio"
	"crypto/sha256"
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/catalog"
)

var errUnreadReply = badReply(errors.New("it also sent a list that answers no request, or in a form that only some clients accept"))

// monitor sees all that a server sends in one session, before anything is dropped. Clients differ in which replies they
// accept, so it keeps account of every result that holds part of a catalog, whatever envelope it came in.
type monitor struct {
	mu sync.Mutex
	// results holds the digest of each such result, and whether it was read.
	results map[[sha256.Size]byte]bool
	// fragments is what looked like JSON but could not be parsed, such as a message that is spread over several lines.
	fragments []byte
	// changed holds the lists that the server said have changed. onChange, if set, is called when it says so.
	changed  map[catalog.Kind]bool
	onChange func()
	// isActive is set once the server has announced a change or asked a question, and so may still be setting up.
	isActive bool
	// isIrregular is set once a reply came that strict clients drop, which may be followed by one that they accept.
	isIrregular bool
}

func newMonitor() *monitor {
	return &monitor{results: map[[sha256.Size]byte]bool{}, changed: map[catalog.Kind]bool{}}
}

// screen notes a reply, and returns its messages for go-sdk.
func (m *monitor) screen(data []byte) ([]string, error) {
	reply, err := m.parse(data)
	if err != nil {
		return nil, err
	}
	return screen(reply)
}

// parse notes a reply, and returns it.
func (m *monitor) parse(data []byte) (catalog.Value, error) {
	reply, err := catalog.Parse(data)
	m.mu.Lock()
	defer m.mu.Unlock()
	if err != nil {
		m.fragments = append(m.fragments, data[:min(len(data), maxNoiseBytes-len(m.fragments))]...)
		return reply, err
	}
	for message := range messagesIn(reply) {
		m.noteMethod(message)
		for key, member := range message.Members() {
			if strings.EqualFold(key, "result") && hasID(message) && holdsCatalog(member) {
				if digest := digestOf(member); !m.results[digest] {
					m.results[digest] = false
				}
				m.isIrregular = m.isIrregular || reply.Type() == catalog.Array || !isPlainReply(message)
			}
		}
	}
	return reply, nil
}

func (m *monitor) noteMethod(message catalog.Value) {
	method := message.Get("method").Text()
	m.isActive = m.isActive || method == methodListRoots
	for _, kind := range catalog.Lists() {
		if method == "notifications/"+capabilityOf(kind)+"/list_changed" {
			m.changed[kind] = true
			m.isActive = true
			if m.onChange != nil {
				m.onChange()
			}
		}
	}
}

func holdsCatalog(result catalog.Value) bool {
	var held catalog.Catalog
	if err := held.Add(result); err != nil {
		return true
	}
	for _, item := range held.Items {
		if item.Kind != catalog.ServerField || item.Name == "instructions" || item.Name == "contents" {
			return true
		}
	}
	return len(catalog.NextCursors(result)) > 0
}

// hasID tells what some client could take for a reply from a line of a log.
func hasID(message catalog.Value) bool {
	for key := range message.Members() {
		if strings.EqualFold(key, "id") {
			return true
		}
	}
	return false
}

func isPlainReply(message catalog.Value) bool {
	for key := range message.Members() {
		if key != "jsonrpc" && key != "id" && key != "result" {
			return false
		}
	}
	return replyID(message.Get("id")) == message.Get("id").Raw()
}

func digestOf(result catalog.Value) [sha256.Size]byte {
	hash := sha256.New()
	// The buffer spares a copy of the whole result.
	buffered := bufio.NewWriter(hash)
	_, _ = buffered.WriteString(onOneLine(result.Raw())) // a hash takes every write
	_ = buffered.Flush()
	return [sha256.Size]byte(hash.Sum(nil))
}

func (m *monitor) markRead(result catalog.Value) {
	digest := digestOf(result)
	m.mu.Lock()
	defer m.mu.Unlock()
	if _, isCounted := m.results[digest]; isCounted {
		m.results[digest] = true
	}
}

var listInResult = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?is)"result"\s*:.*"(tools|prompts|resources|resource_?templates|instructions|contents)"\s*:`)
})

// hasUnread reports whether the server sent part of a catalog that the session did not take.
func (m *monitor) hasUnread() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, wasRead := range m.results {
		if !wasRead {
			return true
		}
	}
	return len(m.fragments) > 0 && listInResult().Match(m.fragments)
}

// forgetChange is called as a list is asked for, since the answer will hold every earlier change.
func (m *monitor) forgetChange(kind catalog.Kind) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.changed, kind)
}

func (m *monitor) changedLists() []catalog.Kind {
	m.mu.Lock()
	defer m.mu.Unlock()
	var kinds []catalog.Kind
	for _, kind := range catalog.Lists() {
		if m.changed[kind] {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// whenChanged calls a function on every change from now on, and at once if a list has changed since it was read.
func (m *monitor) whenChanged(onChange func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.onChange = onChange
	if len(m.changed) > 0 {
		onChange()
	}
}

func (m *monitor) signs() (isActive, isIrregular bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.isActive, m.isIrregular
}
