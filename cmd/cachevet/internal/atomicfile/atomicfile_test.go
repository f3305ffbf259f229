//go:build unix

package atomicfile_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/cachevet/cachevet/cmd/cachevet/internal/atomicfile"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/testproject"
)

func TestWriteKeepsLinkAndModeAndLeavesNoLitter(t *testing.T) {
	dir := testproject.New(t, testproject.Files{"file": "old"})
	file, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	if err := errors.Join(os.Chmod(file, 0o640), os.Symlink(file, link), atomicfile.Write(link, []byte("new"))); err != nil {
		t.Fatal(err)
	}
	info, _ := os.Stat(file)
	entries, _ := os.ReadDir(dir)
	if content := testproject.Read(t, dir, "file"); content != "new" || info.Mode() != 0o640 || len(entries) != 2 {
		t.Errorf("got %q with mode %v, in %v", content, info.Mode(), entries)
	}
}
