// Package diskcache keeps results between runs, each under a hash of all that it depends on.
//
// Any number of processes may share a directory. An entry appears whole or not at all, and one that fails its checksum
// counts as absent, so the cache can cost time but never change a result. For that reason it returns no errors.
package diskcache

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/cachevet/cachevet/internal/buildid"
)

// Variable is the environment variable that names the directory, or is "off".
const Variable = "CACHEVET_CACHE"

// Key is a hash of all that an entry depends on.
type Key [sha256.Size]byte

// KeyOf hashes the parts, so that no other list gives the same key.
func KeyOf[Part ~string | ~[]byte](parts ...Part) Key {
	hash := sha256.New()
	for _, part := range parts {
		hash.Write(binary.AppendUvarint(nil, uint64(len(part))))
		hash.Write([]byte(part))
	}
	return Key(hash.Sum(nil))
}

func (k Key) String() string { return hex.EncodeToString(k[:]) }

// Cache holds the entries of one build of cachevet. The zero value keeps nothing.
type Cache struct{ dir, build string }

// Open returns the user's cache.
func Open() Cache {
	dir := os.Getenv(Variable)
	if home, err := os.UserCacheDir(); dir == "" && err == nil {
		dir = filepath.Join(home, "cachevet")
	}
	if dir == "" || dir == "off" {
		return Cache{}
	}
	build, err := buildid.Get()
	if err != nil || os.MkdirAll(dir, 0o700) != nil {
		return Cache{}
	}
	return Cache{dir, build}
}

// Get returns the value under key; or else computes one, and keeps it unless that fails. T is encoded with gob.
func Get[T any](c Cache, key Key, compute func() (T, error)) (T, error) {
	if c.dir == "" {
		return compute()
	}
	path := filepath.Join(c.dir, KeyOf(c.build, key.String()).String())
	var kept T
	if data, ok := read(path); ok && gob.NewDecoder(bytes.NewReader(data)).Decode(&kept) == nil {
		return kept, nil
	}
	value, err := compute()
	var data bytes.Buffer
	if err == nil && gob.NewEncoder(&data).Encode(value) == nil {
		write(path, data.Bytes())
	}
	return value, err
}

// checksum covers the name too, so that an entry is valid nowhere else.
func checksum(path string, data []byte) Key { return KeyOf([]byte(filepath.Base(path)), data) }

func read(path string) ([]byte, bool) {
	content, err := os.ReadFile(path)
	if err != nil || len(content) < len(Key{}) {
		return nil, false
	}
	data := content[len(Key{}):]
	if Key(content) != checksum(path, data) {
		return nil, false
	}
	if age(path) > markInterval {
		_ = os.Chtimes(path, time.Time{}, time.Now()) // at worst it is trimmed early
	}
	return data, true
}

func write(path string, data []byte) {
	temp, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*")
	if err != nil {
		return
	}
	sum := checksum(path, data)
	_, sumErr := temp.Write(sum[:])
	_, dataErr := temp.Write(data)
	if errors.Join(sumErr, dataErr, temp.Close()) != nil || os.Rename(temp.Name(), path) != nil {
		_ = os.Remove(temp.Name()) // or else Trim will
	}
}
