package load

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Overlay maps the path of a source file to that of the file which stands in for it, as go build -overlay does.
type Overlay map[string]string

// Path returns where the content of a source file lies.
func (o Overlay) Path(file string) string { return cmp.Or(o[file], file) }

// goFlag matches one element of GOFLAGS, which may be quoted as a whole.
var goFlag = regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)

// readOverlay reads the request's overlay file, or else the one that GOFLAGS names.
func (r Request) readOverlay(goFlags string) (Overlay, error) {
	var inherited string
	for _, flag := range goFlag.FindAllString(goFlags, -1) {
		if value, ok := strings.CutPrefix(strings.TrimLeft(strings.Trim(flag, `"'`), "-"), "overlay="); ok {
			inherited = value
		}
	}
	name := cmp.Or(r.Overlay, inherited)
	if name == "" {
		return nil, nil
	}
	data, err := os.ReadFile(inDir(r.Dir, name))
	if err != nil {
		return nil, fmt.Errorf("-overlay: %w", err)
	}
	var file struct{ Replace map[string]string }
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, fmt.Errorf("-overlay: %s: %w", name, err)
	}
	overlay := Overlay{}
	for path, content := range file.Replace {
		if content != "" { // go list leaves out a deleted file
			overlay[inDir(r.Dir, path)] = inDir(r.Dir, content)
		}
	}
	return overlay, nil
}

func inDir(dir, file string) string {
	if filepath.IsAbs(file) {
		return filepath.Clean(file)
	}
	return filepath.Join(dir, file)
}
