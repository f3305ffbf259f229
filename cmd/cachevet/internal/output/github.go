package output

import (
	"fmt"
	"io"
	"strings"

	"github.com/cachevet/cachevet/cmd/cachevet/internal/check"
)

// The runner reads a workflow command up to the end of the line, and its properties up to a comma or colon.
var (
	commandData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// github prints workflow commands, which GitHub Actions shows as annotations.
func (p *Printer) github(w io.Writer, o *check.Outcome) error {
	for _, f := range o.Findings {
		fmt.Fprintf(w, "::error file=%s,line=%d,col=%d,title=cachevet %s::%s: %s\n",
			commandProperty.Replace(relative(p.Repository, f.Position.Filename)), f.Position.Line, p.characterColumn(f),
			f.Rule, f.Rule, commandData.Replace(Printable(f.Message)))
	}
	for _, failure := range p.failures(o) {
		fmt.Fprintf(w, "::error title=cachevet::%s\n", commandData.Replace(Printable(notChecked(failure))))
	}
	return nil
}

func notChecked(f check.Failure) string {
	headline, details := describe(f)
	return headline + ": " + strings.Join(details, "; ")
}
