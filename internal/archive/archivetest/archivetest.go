// Package archivetest makes archives for tests.
package archivetest

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io/fs"
)

// Entry is a file, or a symbolic link if Link is set.
type Entry struct{ Name, Text, Link string }

// Tar returns a tar archive that is not compressed.
func Tar(entries ...Entry) []byte {
	var out bytes.Buffer
	writer := tar.NewWriter(&out)
	for _, e := range entries {
		header := &tar.Header{Name: e.Name, Size: int64(len(e.Text)), Linkname: e.Link}
		if e.Link != "" {
			header.Typeflag = tar.TypeSymlink
		}
		must(writer.WriteHeader(header))
		_, err := writer.Write([]byte(e.Text))
		must(err)
	}
	must(writer.Close())
	return out.Bytes()
}

// Gzip compresses data.
func Gzip(data []byte) []byte {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, err := writer.Write(data)
	must(err)
	must(writer.Close())
	return out.Bytes()
}

// Tarball returns a gzipped tar archive.
func Tarball(entries ...Entry) []byte { return Gzip(Tar(entries...)) }

// ZIP returns a ZIP file.
func ZIP(entries ...Entry) []byte {
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	for _, e := range entries {
		header := &zip.FileHeader{Name: e.Name}
		if e.Link != "" {
			header.SetMode(fs.ModeSymlink)
		}
		file, err := writer.CreateHeader(header)
		must(err)
		_, err = file.Write([]byte(e.Text + e.Link))
		must(err)
	}
	must(writer.Close())
	return out.Bytes()
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
