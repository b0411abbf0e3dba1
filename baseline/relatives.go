package baseline

import (
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// lastRelative returns the newest baseline of the key's family, or nil. A file that cannot be read is another server's concern.
func (s Store) lastRelative(key Key) *Baseline {
	if key.relativeKey == nil {
		return nil
	}
	files, _ := os.ReadDir(s.Dir)
	var lastPath string
	var lastTime time.Time
	for _, file := range files {
		info, err := file.Info()
		if err != nil || !info.Mode().IsRegular() || !info.ModTime().After(lastTime) {
			continue
		}
		path := filepath.Join(s.Dir, file.Name())
		if relative, isRelative := key.relativeKey(shownTargetIn(path)); isRelative && fileName(relative.target) == file.Name() {
			lastPath, lastTime = path, info.ModTime()
		}
	}
	b, err := read(lastPath)
	if err != nil {
		return nil
	}
	b.inheritedFrom = b.storedAs.shownTarget
	return b
}

// shownTargetIn reads no more of a baseline than its head, since a folder may hold thousands.
func shownTargetIn(path string) string {
	const longestHead = 8 << 10
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	decoder := jsontext.NewDecoder(io.LimitReader(file, longestHead))
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return ""
		}
		if token.Kind() == '"' && decoder.StackPointer() == "/target" && token.String() != "target" {
			return token.String()
		}
	}
}
