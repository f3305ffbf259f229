package config

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/cachevet/cachevet/analyzer/baseline"
	"github.com/cachevet/cachevet/analyzer/internal/userfile"
)

const (
	// FileName is the name that the configuration file is found by.
	FileName = ".cachevet.yaml"
	// FileVariable is the environment variable that names a configuration file instead.
	FileVariable = "CACHEVET_CONFIG"

	misspeltFileName = ".cachevet.yml"
	maxFileSize      = 1 << 20
)

// Load returns the settings in force in dir, with the nearest baseline.
// It reads file; or else the one that CACHEVET_CONFIG names; or else the nearest .cachevet.yaml, if there is one.
// A relative name is relative to dir.
func Load(dir, file string) (Config, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Config{}, err
	}
	file = Named(dir, file)
	if file == "" {
		file = Nearest(dir, FileName, misspeltFileName)
		if filepath.Base(file) == misspeltFileName {
			return Config{}, fmt.Errorf("%s: rename this file to %s", file, FileName)
		}
	}
	c := Config{Dir: dir}
	if file != "" {
		data, err := userfile.Read(file, maxFileSize)
		if err != nil {
			return Config{}, err
		}
		if c, err = parse(file, data); err != nil {
			return Config{}, err
		}
		c.File, c.Dir = file, filepath.Dir(file)
	}
	c.Baseline = Nearest(dir, baseline.FileName)
	return c, nil
}

// Named returns the path of file, or else of the file that CACHEVET_CONFIG names, as seen from dir.
// It is empty if the user named none.
func Named(dir, file string) string {
	file = cmp.Or(file, os.Getenv(FileVariable))
	if file == "" || filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(dir, file)
}

// Nearest returns the path of the first of names found in the absolute directory dir or above it, or "".
func Nearest(dir string, names ...string) string {
	for {
		for _, name := range names {
			// Lstat, so that a broken link is found and then fails to open instead of being passed over.
			if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
				return filepath.Join(dir, name)
			}
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}
