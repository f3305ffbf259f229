package diskcache

import (
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

const (
	// An entry's modification time is that of its last use, to within markInterval.
	markInterval = time.Hour
	trimInterval = time.Hour
	maxAge       = 5 * 24 * time.Hour
	maxSize      = 1 << 30
)

// entryName also matches a file that a killed process left half written. Nothing else in the directory is ours.
var entryName = regexp.MustCompile(`^[0-9a-f]{64}(\.\d+)?$`)

// Trim removes, at most once an hour, the entries that are long unused, and then the least recently used ones until the
// rest is within the limit on size.
func (c Cache) Trim() {
	marker := filepath.Join(c.dir, "trimmed")
	if c.dir == "" || age(marker) < trimInterval || os.WriteFile(marker, []byte(time.Now().String()), 0o600) != nil {
		return
	}
	var entries []fs.FileInfo
	files, _ := os.ReadDir(c.dir)
	for _, file := range files {
		if info, err := file.Info(); err == nil && entryName.MatchString(file.Name()) {
			entries = append(entries, info)
		}
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var size int64
	for _, entry := range entries {
		if size += entry.Size(); size > maxSize || time.Since(entry.ModTime()) > maxAge {
			_ = os.Remove(filepath.Join(c.dir, entry.Name())) // another run may have been first
		}
	}
}

// age is without limit for a missing file.
func age(path string) time.Duration {
	info, err := os.Stat(path)
	if err != nil {
		return math.MaxInt64
	}
	return time.Since(info.ModTime()).Abs()
}
