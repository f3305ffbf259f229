package output

import (
	"fmt"
	"io"
	"strings"

	"github.com/cachevet/cachevet/analyzer/report"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/check"
)

// The runner reads a workflow command up to the end of the line, and its properties up to a comma or colon.
var (
	commandData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// github prints workflow commands, which GitHub Actions shows as annotations. It shows only ten of a step,
// and its log leaves out a command's properties, so the message says where the finding lies as well.
func (p *Printer) github(w io.Writer, o *check.Outcome) error {
	for _, f := range o.Findings {
		file := relative(p.Repository, f.Position.File)
		message := fmt.Sprintf("%s:%d:%d: %s", file, f.Position.Line, f.Position.Column, f.Text())
		fmt.Fprintf(w, "::%s file=%s,line=%d,col=%d,title=cachevet %s::%s\n", severity(f.Level),
			commandProperty.Replace(file), f.Position.Line, p.characterColumn(f.Position), f.Rule, commandData.Replace(Printable(message)))
	}
	for _, problem := range p.problems(o) {
		fmt.Fprintf(w, "::error title=cachevet::%s\n", commandData.Replace(Printable(problem)))
	}
	return nil
}

// severity is a level's name in SARIF and in workflow commands.
func severity(level report.Level) string {
	if level == report.Contract {
		return "warning"
	}
	return "error"
}

// problems returns a line for each reason why the run is incomplete.
func (p *Printer) problems(o *check.Outcome) []string {
	lines := p.shortPaths(o.Unmatched)
	for _, failure := range p.failures(o) {
		headline, details := describe(failure)
		lines = append(lines, headline+": "+strings.Join(details, "; "))
	}
	return lines
}
