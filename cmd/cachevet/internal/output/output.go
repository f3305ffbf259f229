// Package output prints an outcome in each of the command line's formats.
// Keys and names come from the user's source, so each format escapes them in its own way.
package output

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cachevet/cachevet/analyzer/report"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/check"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/load"
)

// Printer holds what the formats need beside the outcome.
type Printer struct {
	// Dir is the directory that paths are relative to.
	Dir string
	// Repository takes the place of Dir in the formats that GitHub reads.
	Repository string
	Version    string
	// Terminal adds source lines and steps to text, and Color adds colour.
	Terminal, Color bool
	Overlay         load.Overlay

	sources map[string][]string
}

// Format renders an outcome.
type Format func(*Printer, io.Writer, *check.Outcome) error

// FindingFormats returns the formats of a check, by name.
func FindingFormats() map[string]Format {
	return map[string]Format{
		"text": (*Printer).text, "json": (*Printer).findingsJSON, "sarif": (*Printer).sarif, "github": (*Printer).github,
	}
}

// KeyFormats returns the formats of the inventory, by name.
func KeyFormats() map[string]Format {
	return map[string]Format{
		"table": (*Printer).keyTable, "json": (*Printer).keysJSON, "markdown": (*Printer).keyMarkdown, "mermaid": (*Printer).keyMermaid,
	}
}

// Path returns the file's name as it is shown.
func (p *Printer) Path(file string) string { return relative(p.Dir, file) }

func relative(dir, file string) string {
	if path, err := filepath.Rel(dir, file); err == nil {
		file = path
	}
	return filepath.ToSlash(file)
}

// sourceLine returns a position's line and the part of it before the position. Both are empty if it cannot be read.
func (p *Printer) sourceLine(at report.Position) (line, before string) {
	if p.sources == nil {
		p.sources = map[string][]string{}
	}
	lines, read := p.sources[at.File]
	if !read {
		data, _ := os.ReadFile(p.Overlay.Path(at.File))
		lines = strings.Split(string(data), "\n")
		p.sources[at.File] = lines
	}
	if at.Line < 1 || at.Line > len(lines) {
		return "", ""
	}
	line = strings.TrimSuffix(lines[at.Line-1], "\r")
	return line, line[:min(len(line), max(0, at.Column-1))]
}

// Printable spells out line breaks, terminal escapes and other invisible characters, as Go source would.
func Printable(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if unicode.IsGraphic(r) && (r != utf8.RuneError || size > 1) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.Quote(text[:size]), `"`))
		}
		text = text[size:]
	}
	return out.String()
}

func writeJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// Count gives a number with its noun, as in "1 key family" or "2 findings".
func Count(n int, noun string) string {
	if n != 1 {
		if stem, ok := strings.CutSuffix(noun, "y"); ok {
			noun = stem + "ie"
		}
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
