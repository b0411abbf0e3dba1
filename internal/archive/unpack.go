package archive

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"strings"
)

type entryKind uint8

const (
	regular entryKind = iota
	symbolicLink
	hardLink
	device
)

// entry is a member of an archive, other than a folder.
type entry struct {
	// name and link are as the archive spells them.
	name, link string
	kind       entryKind
	data       []byte
}

// unpacker collects entries within the limits.
type unpacker struct {
	entries []entry
	count   int
	size    uint64
}

// admit counts an entry before it is read, so that a bomb is refused for what it declares.
func (u *unpacker) admit(name string, size uint64) error {
	u.count++
	switch {
	case u.count > maxEntries:
		return errTooManyEntries
	case size > maxExpandedBytes-u.size:
		return errExpandsTooFar
	case len(name) > maxNameBytes:
		return errNameTooLong
	}
	u.size += size
	return nil
}

func (u *unpacker) readTarball(data []byte) error {
	expanded, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return err
	}
	// Headers and padding belong to no entry, and so need a limit of their own.
	const headerBytes = 2048
	limited := &io.LimitedReader{R: expanded, N: maxExpandedBytes + maxEntries*headerBytes}
	stream := bufio.NewReader(limited)
	// Some installers read on past the mark that ends an archive.
	for err == nil {
		if err = skipPadding(stream); err == nil {
			err = u.readTar(tar.NewReader(stream))
		}
	}
	switch {
	case limited.N == 0:
		return errExpandsTooFar
	case errors.Is(err, io.EOF):
		return nil
	}
	return err
}

// skipPadding returns io.EOF if nothing else is left.
func skipPadding(stream *bufio.Reader) error {
	var zeros [512]byte
	for {
		block, err := stream.Peek(len(zeros))
		if !bytes.Equal(block, zeros[:len(block)]) {
			return nil
		}
		if err != nil {
			return err
		}
		_, _ = stream.Discard(len(block)) // it is in the buffer
	}
}

func (u *unpacker) readTar(reader *tar.Reader) error {
	for {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := u.admit(header.Name, uint64(max(header.Size, 0))); err != nil {
			return err
		}
		e := entry{name: header.Name, link: header.Linkname}
		switch header.Typeflag {
		case tar.TypeDir, tar.TypeXGlobalHeader:
			continue
		case tar.TypeSymlink:
			e.kind = symbolicLink
		case tar.TypeLink:
			e.kind = hardLink
		case tar.TypeChar, tar.TypeBlock, tar.TypeFifo:
			e.kind = device
		default:
			e.data = make([]byte, header.Size)
			if _, err := io.ReadFull(reader, e.data); err != nil {
				return io.ErrUnexpectedEOF
			}
		}
		if len(e.link) > maxNameBytes {
			return errNameTooLong
		}
		u.entries = append(u.entries, e)
	}
}

func (u *unpacker) readZIP(data []byte) error {
	reader, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	for _, file := range reader.File {
		if err := u.admit(file.Name, file.UncompressedSize64); err != nil {
			return err
		}
	}
	for _, file := range reader.File {
		// Installers go by the name, whatever the mode says.
		if strings.HasSuffix(file.Name, "/") {
			continue
		}
		e := entry{name: file.Name}
		if e.data, err = contentOf(file); err != nil {
			return err
		}
		if file.Mode()&fs.ModeSymlink != 0 && len(e.data) <= maxNameBytes {
			// The data stays, since an installer that knows no links writes it to a file.
			e.kind, e.link = symbolicLink, string(e.data)
		}
		u.entries = append(u.entries, e)
	}
	return nil
}

// contentOf fails for a file that is larger than it declares.
func contentOf(file *zip.File) ([]byte, error) {
	content, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = content.Close() }()
	buffer := bytes.NewBuffer(make([]byte, 0, file.UncompressedSize64+bytes.MinRead))
	_, err = buffer.ReadFrom(content)
	return buffer.Bytes(), err
}
