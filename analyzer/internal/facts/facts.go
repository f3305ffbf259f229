// Package facts carries what one package learnt to the packages that import it.
package facts

import (
	"encoding/json"
	"fmt"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// Types lists the fact types.
func Types() []analysis.Fact { return []analysis.Fact{new(Summary), new(Declaration), new(Entries)} }

// Entries is a package's fact: the uses of key families in it and in all that it imports. go vet hands a
// package the facts of its direct imports only, so each passes on those of its own.
type Entries struct{ List []family.Entry }

// AFact marks a fact.
func (*Entries) AFact() {}

// Declaration is the fact of an object that a directive annotates.
type Declaration struct{ Marks model.Marks }

// AFact marks a fact.
func (*Declaration) AFact() {}

// Summary is the fact of a function, an interface method or a constant variable. Most are never looked at
// by the package that receives them, so it is decoded on first use.
type Summary struct {
	encoded []byte
	decode  func() (*model.Summary, error)
}

// NewSummary returns the fact that holds a summary.
func NewSummary(summary *model.Summary) *Summary {
	return &Summary{decode: func() (*model.Summary, error) { return summary, nil }}
}

// AFact marks a fact.
func (*Summary) AFact() {}

// Get returns the summary. It must not be changed.
func (s *Summary) Get() (*model.Summary, error) { return s.decode() }

// GobEncode gives the same bytes for the same summary, as the build cache needs.
func (s *Summary) GobEncode() ([]byte, error) {
	if s.encoded != nil {
		return s.encoded, nil
	}
	summary, err := s.decode()
	if err != nil {
		return nil, err
	}
	return json.Marshal(pack(summary))
}

// GobDecode keeps the bytes for Get.
func (s *Summary) GobDecode(data []byte) error {
	encoded := append([]byte(nil), data...)
	s.encoded = encoded
	s.decode = sync.OnceValues(func() (*model.Summary, error) {
		var t table
		if err := json.Unmarshal(encoded, &t); err != nil {
			return nil, fmt.Errorf("reading a function's summary: %w", err)
		}
		return t.unpack(), nil
	})
	return nil
}
