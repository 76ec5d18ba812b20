package buildgen

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/bazelbuild/buildtools/build"
)

const archiveExtension = ".tar.gz"

// isArchive reports whether a path, or a URL with an optional #SHA256, names a release's archive.
func isArchive(location string) bool {
	if isURL(location) {
		location, _, _ = strings.Cut(location, "#")
	}
	return strings.HasSuffix(location, archiveExtension)
}

// archiveOverride reads an archive on this machine to pin it. One elsewhere is left for Bazel to download.
func (w *workspace) archiveOverride(location string) (*build.CallExpr, error) {
	if !isURL(location) {
		return localArchiveOverride(location, nil)
	}
	address, err := url.Parse(location)
	if err != nil {
		return nil, err
	}
	digest, err := hex.DecodeString(address.Fragment)
	switch {
	case err != nil || len(digest) != 0 && len(digest) != sha256.Size:
		return nil, fmt.Errorf("%s is no SHA-256; copy the archive's from the release's SHA256SUMS", address.Fragment)
	case address.Scheme == "file":
		return localArchiveOverride(address.Path, digest)
	case len(digest) == 0:
		w.warnf("Bazel will not check what it downloads from %s; to pin the archive, end the URL with #SHA256", location)
	}
	location, _, _ = strings.Cut(location, "#")
	// A release's top folder has the archive's name.
	return newArchiveOverride(location, strings.TrimSuffix(path.Base(address.Path), archiveExtension), digest), nil
}

func localArchiveOverride(name string, expected []byte) (*build.CallExpr, error) {
	content, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	digest := sha256.Sum256(content)
	if len(expected) > 0 && !bytes.Equal(expected, digest[:]) {
		return nil, fmt.Errorf("%s has the SHA-256 %x, not %x", name, digest, expected)
	}
	prefix, err := topFolder(content)
	if err != nil {
		return nil, fmt.Errorf("%s is no archive of rules_sysy: %w", name, err)
	}
	absolute, err := filepath.Abs(name)
	return newArchiveOverride((&url.URL{Scheme: "file", Path: absolute}).String(), prefix, digest[:]), err
}

// topFolder returns the folder of an archive that holds the module. It reads all of the archive, to find any damage.
func topFolder(content []byte) (string, error) {
	unzipped, err := gzip.NewReader(bytes.NewReader(content))
	if err != nil {
		return "", err
	}
	prefix := ""
	for files := tar.NewReader(unzipped); ; {
		header, err := files.Next()
		switch {
		case errors.Is(err, io.EOF) && prefix == "":
			return "", errors.New("it has no FOLDER/" + defsPath)
		case errors.Is(err, io.EOF):
			_, err = io.Copy(io.Discard, unzipped) // gzip's checksum comes last
			return prefix, err
		case err != nil:
			return "", err
		}
		if folder, rest, _ := strings.Cut(path.Clean(header.Name), "/"); rest == defsPath {
			prefix = folder
		}
	}
}

func newArchiveOverride(address, prefix string, digest []byte) *build.CallExpr {
	call := withAttributes("archive_override", "module_name", "rules_sysy", "strip_prefix", prefix)
	rule := build.NewRule(call)
	rule.SetAttr("urls", literals(address))
	if len(digest) > 0 {
		rule.SetAttr("integrity", literal("sha256-"+base64.StdEncoding.EncodeToString(digest)))
	}
	return call
}
