//go:build unix

package compiler

import (
	"fmt"
	"io/fs"
	"syscall"
)

// fileKey identifies a file that exists.
func fileKey(_ string, info fs.FileInfo) string {
	stat := info.Sys().(*syscall.Stat_t)
	return fmt.Sprint(stat.Dev, ":", stat.Ino)
}
