package cache

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync"

	"github.com/cachevet/cachevet/cache/internal/local"
	"github.com/cachevet/cachevet/cache/internal/shape"
)

// build is a digest of the running program. Nothing less will do: a commit's
// hash is not always recorded, and says nothing of uncommitted changes.
var build = sync.OnceValue(func() uint64 {
	digest := sha256.New()
	if err := copyProgram(digest); err != nil {
		// Then this process shares with no other, which is safe.
		_, _ = io.WriteString(digest, rand.Text())
	}
	return binary.BigEndian.Uint64(digest.Sum(nil))
})

func copyProgram(to io.Writer) (err error) {
	path := "/proc/self/exe" // This is the running file even if a deploy has replaced it.
	if runtime.GOOS != "linux" {
		if path, err = os.Executable(); err != nil {
			return err
		}
	}
	program, err := os.Open(path)
	if err != nil {
		return err
	}
	defer program.Close()
	_, err = io.Copy(to, program)
	return err
}

// storeRevision is the part of a store's keys that keeps deploys apart.
func (o *Options[S, K, R, V]) storeRevision() string {
	revision := o.Revision
	if revision == "" {
		revision = fmt.Sprintf("build.%016x", build())
	}
	return revision + "-" + o.fingerprint()
}

func (o *Options[S, K, R, V]) fingerprint() string {
	return shape.Fingerprint(o.Codec.Name(), o.types()...)
}

// A tag is a digest of all that decides a value. If perBuild is set in it, the
// build is still to be mixed in: only who wants an ETag pays for reading the program.
const (
	tagged   = 1
	perBuild = 2
)

func (c *Cache[S, K, V]) tagOf(key Key, mark local.Mark) uint64 {
	text := mark.Append(binary.BigEndian.AppendUint64(make([]byte, 0, 128), c.generation.Load()))
	for _, part := range [...]string{c.tagSalt, key.Scope, key.ID} {
		text = append(append(text, part...), 0)
	}
	sum := sha256.Sum256(text)
	return binary.BigEndian.Uint64(sum[:])&^perBuild | c.tagFlags
}

// ETag returns an HTTP entity tag for the value, quotes included, or "" if the
// read failed. Instances of one [Options.Revision] give the same tag for the
// same scope, id, and version or stamp.
func (r Result[V]) ETag() string {
	tag := r.tag
	switch {
	case tag&tagged == 0:
		return ""
	case tag&perBuild != 0:
		tag ^= build()
	}
	return fmt.Sprintf(`"%016x"`, tag)
}
