package baseline

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/cachevet/cachevet/analyzer/internal/userfile"
	"github.com/cachevet/cachevet/analyzer/report"
)

// FileName is the name that a baseline is found by.
const FileName = ".cachevet-baseline.json"

const (
	// formatVersion grows when an older release would misread the file. Every release reads all earlier versions.
	formatVersion = 2
	maxFileSize   = 32 << 20
)

type entry struct {
	ID
	Count int `json:"count"`
}

// Read reads a baseline file. The empty path gives the empty baseline.
func Read(path string) (Baseline, error) {
	if path == "" {
		return Baseline{}, nil
	}
	data, err := userfile.Read(path, maxFileSize)
	if err != nil {
		return nil, err
	}
	return Decode(path, data)
}

// Decode parses the content of a baseline file. Errors begin with name.
func Decode(name string, data []byte) (Baseline, error) {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if err := userfile.CheckMerged(name, data); err != nil {
		return nil, fmt.Errorf(`%w by keeping the entries of both sides, and then run "cachevet baseline"`, err)
	}
	var header struct {
		Version int `json:"version"`
	}
	if err := json.Unmarshal(data, &header); err != nil {
		return nil, jsonError(name, data, err)
	}
	switch {
	case header.Version > formatVersion:
		return nil, fmt.Errorf("%s: format version %d is newer than this cachevet, which reads version %d; upgrade cachevet",
			name, header.Version, formatVersion)
	case header.Version < 1:
		return nil, fmt.Errorf(`%s: no format "version", so this is not a cachevet baseline`, name)
	}

	var file struct {
		Version  int     `json:"version"`
		Findings []entry `json:"findings"`
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&file); err != nil {
		return nil, jsonError(name, data, err)
	}
	b := Baseline{}
	for i, e := range file.Findings {
		if e.Package == "" || e.Rule == "" || e.Count < 1 {
			return nil, fmt.Errorf("%s: entry %d needs a package, a rule and a count of at least 1", name, i+1)
		}
		if e.Level != report.Defect && e.Level != report.Contract && (e.Level != "" || e.Subject != "") {
			return nil, fmt.Errorf("%s: entry %d needs the level %s or %s", name, i+1, report.Defect, report.Contract)
		}
		// A merge may keep both sides' copy of a line. Adding them up would admit a finding that neither side had.
		b[e.ID] = max(b[e.ID], e.Count)
	}
	return b, nil
}

func jsonError(name string, data []byte, err error) error {
	at := func(offset int64) string {
		return fmt.Sprintf("%s:%d", name, 1+bytes.Count(data[:min(int(offset), len(data))], []byte("\n")))
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s: not valid JSON in UTF-8: %w", at(syntax.Offset), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s: a baseline has no %s here", at(mismatch.Offset), mismatch.Value)
	}
	return fmt.Errorf("%s: %w", name, err)
}

// Encode returns the content of a baseline file: sorted, one entry a line, so that it diffs and merges well.
func (b Baseline) Encode() []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "{\n  \"version\": %d,\n  \"findings\": [", formatVersion)
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	for i, id := range b.IDs() {
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteString("\n    ")
		_ = encoder.Encode(entry{id, b[id]}) // strings and an int cannot fail
		out.Truncate(out.Len() - len("\n"))
	}
	out.WriteString("\n  ]\n}\n")
	return out.Bytes()
}
