// Package ruledoc holds the one text of each rule, from which cachevet explain, the help in SARIF reports
// and docs/rules.md are made.
package ruledoc

import (
	"embed"
	"strings"

	"github.com/cachevet/cachevet/analyzer/config"
	"github.com/cachevet/cachevet/analyzer/report"
)

//go:embed rules/*.md
var texts embed.FS

// Doc describes one rule.
type Doc struct {
	Rule report.Rule
	// Summary is the first paragraph, one sentence; Lead is the second, which says why it matters.
	Summary, Lead string
	// Markdown is the whole text. Its two Go blocks are the faulty and the fixed example.
	Markdown string
}

// All returns the text of every rule.
func All() []Doc {
	var docs []Doc
	for _, rule := range config.Rules() {
		docs = append(docs, For(rule))
	}
	return docs
}

// For returns the text of one of [config.Rules].
func For(rule report.Rule) Doc {
	data, err := texts.ReadFile("rules/" + string(rule) + ".md")
	if err != nil {
		panic(err) // a test reads them all
	}
	text := strings.ReplaceAll(string(data), "\r\n", "\n") // git may have converted the checkout
	paragraphs := strings.Split(text, "\n\n")
	oneLine := strings.NewReplacer("\n", " ", "`", "")
	return Doc{rule, oneLine.Replace(paragraphs[0]), oneLine.Replace(paragraphs[1]), text}
}

// Plain returns the text for a terminal, with code indented instead of fenced.
func (d Doc) Plain() string {
	var out strings.Builder
	out.WriteString(string(d.Rule) + ": ")
	inCode := false
	for line := range strings.Lines(d.Markdown) {
		switch {
		case strings.HasPrefix(line, "```"):
			inCode = !inCode
		case inCode && line != "\n":
			out.WriteString("    " + strings.ReplaceAll(line, "\t", "    "))
		default:
			out.WriteString(strings.ReplaceAll(line, "**", ""))
		}
	}
	return out.String()
}
