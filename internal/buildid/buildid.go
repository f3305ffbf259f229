// Package buildid identifies the running build of cachevet, so that no cache replays the results of another.
package buildid

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"sync"
)

// Get returns a hash of the executable. A version would not do: builds of an edited checkout share one.
var Get = sync.OnceValues(func() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	executable, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer executable.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, executable)
	return fmt.Sprintf("%x", hash.Sum(nil)), err
})
