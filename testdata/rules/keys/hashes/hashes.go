package hashes

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"sync"
)

type Prompt struct {
	Model, Text string
	Seed        uint64
}

type Generator interface {
	Complete(model, text string, seed uint64) string
}

var cache sync.Map

func writeText(w io.Writer, p Prompt) { fmt.Fprintf(w, "%q%q", p.Model, p.Text) }

func Unseeded(g Generator, p Prompt) {
	h := sha256.New()
	writeText(h, p)
	cache.Store("a:"+hex.EncodeToString(h.Sum(nil)), g.Complete(p.Model, p.Text, p.Seed)) // want `keydeps: .*Seed`
}

func Seeded(g Generator, p Prompt) {
	h := sha256.New()
	writeText(h, p)
	_ = binary.Write(h, binary.BigEndian, p.Seed)
	cache.Store("b:"+base64.RawURLEncoding.EncodeToString(h.Sum(nil)), g.Complete(p.Model, p.Text, p.Seed))
}

func Encoded(g Generator, p Prompt) {
	h := sha256.New()
	_ = json.NewEncoder(h).Encode(p)
	cache.Store("c:"+hex.EncodeToString(h.Sum(nil)), g.Complete(p.Model, p.Text, p.Seed))
}
