package vet

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// The settings are found from the directory that go vet was started in. Only the -V=full call runs there: each
// analysis runs in its package's directory, which for a dependency is in the module cache. So that call leaves a
// note in the build cache, under the process id of the go command that is the parent of them all.

const noteLifetime = 24 * time.Hour

// notePath is empty unless the caller is the go command, which always sets GOCACHE.
func notePath() string {
	cache := os.Getenv("GOCACHE")
	if !filepath.IsAbs(cache) {
		return ""
	}
	host, _ := os.Hostname() // tells apart containers that share a cache
	return filepath.Join(cache, "cachevet", fmt.Sprintf("%x-%d", host, os.Getppid()))
}

func recordWorkingDirectory(dir string) error {
	note := notePath()
	if note == "" {
		return nil
	}
	notes := filepath.Dir(note)
	if err := os.MkdirAll(notes, 0o777); err != nil { //nolint:gosec // as open as the rest of the build cache
		return err
	}
	entries, _ := os.ReadDir(notes)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > noteLifetime {
			_ = os.Remove(filepath.Join(notes, entry.Name())) // another run may have been first
		}
	}
	return os.WriteFile(note, []byte(dir), 0o666) //nolint:gosec // likewise
}

// enterWorkingDirectory moves to the go command's directory. With no note, as under -toolexec or another
// build system, the settings are found from the package's directory.
func enterWorkingDirectory() error {
	dir, err := os.ReadFile(notePath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	// PWD keeps the user's spelling of a path through a symbolic link.
	return errors.Join(os.Chdir(string(dir)), os.Setenv("PWD", string(dir)))
}
