package upload

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/toolfence/toolfence/internal/host/scratch"
)

// A transfer may pause for maxPause, and must otherwise average minBytesPerSecond.
const (
	maxPause          = 10 * time.Second
	minBytesPerSecond = 32 << 10
)

var (
	errMismatch = errors.New("the file is not the one that was announced")
	errTooSlow  = errors.New("the transfer stalled, or was too slow")
)

// source opens a file's content. Reading must fail once ctx has ended.
type source func(ctx context.Context) (io.ReadCloser, error)

// localCopy is the path of a file that has the announced size and digest, alone in a private folder.
type localCopy string

func (c localCopy) remove() {
	if c != "" {
		_ = os.RemoveAll(filepath.Dir(string(c)))
	}
}

// save leaves nothing behind if it fails.
func save(ctx context.Context, file File, open source) (localCopy, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	progress := &pace{start: time.Now(), giveUp: time.AfterFunc(maxPause, func() { cancel(errTooSlow) })}
	defer progress.giveUp.Stop()
	content, err := open(ctx)
	if err != nil {
		return "", err
	}
	defer func() { _ = content.Close() }()

	folder, err := scratch.Folder("toolfence-upload-")
	if err != nil {
		return "", fmt.Errorf("cannot make a folder for the file, so the operator must set TMPDIR: %w", err)
	}
	saved := localCopy(filepath.Join(folder, file.Name))
	if err := saved.write(file, io.TeeReader(content, progress)); err != nil {
		saved.remove()
		return "", cmp.Or(context.Cause(ctx), err)
	}
	return saved, nil
}

// write does not tell the size or the digest that it found, which would describe a file that the agent may not know.
func (c localCopy) write(file File, content io.Reader) error {
	out, err := os.OpenFile(string(c), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o500)
	if err != nil {
		return fmt.Errorf("cannot keep the file: %w", err)
	}
	digest := sha256.New()
	size, err := io.Copy(io.MultiWriter(out, digest), io.LimitReader(content, file.Size+1))
	switch err = cmp.Or(err, out.Close()); {
	case err != nil:
		return fmt.Errorf("the transfer broke off: %w", err)
	case size != file.Size:
		return fmt.Errorf("%w: its size is not %d bytes", errMismatch, file.Size)
	case !strings.EqualFold(hex.EncodeToString(digest.Sum(nil)), file.SHA256):
		return fmt.Errorf("%w: its SHA-256 differs", errMismatch)
	}
	return nil
}

// pace is written all that arrives, and puts off giveUp for as long as that is enough.
type pace struct {
	start  time.Time
	bytes  int64
	giveUp *time.Timer
}

func (p *pace) Write(arrived []byte) (int, error) {
	p.bytes += int64(len(arrived))
	earned := time.Duration(p.bytes) * time.Second / minBytesPerSecond
	behind := max(time.Since(p.start)-earned, 0)
	p.giveUp.Reset(maxPause - behind)
	return len(arrived), nil
}
