package output

import (
	"io"

	"github.com/cachevet/cachevet/analyzer/baseline"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/check"
)

type jsonFinding struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	baseline.ID
	Family  string `json:"family,omitempty"`
	Fixable bool   `json:"fixable"`
}

type jsonReport struct {
	Findings   []jsonFinding   `json:"findings"`
	Obsolete   []baseline.ID   `json:"obsoleteBaseline"`
	NotChecked []check.Failure `json:"notChecked"`
	Summary    check.Summary   `json:"summary"`
}

func (p *Printer) findingsJSON(w io.Writer, o *check.Outcome) error {
	out := jsonReport{[]jsonFinding{}, append([]baseline.ID{}, o.Obsolete.IDs()...), p.failures(o), o.Summary()}
	for _, f := range o.Findings {
		out.Findings = append(out.Findings, jsonFinding{
			p.Path(f.Position.Filename), f.Position.Line, f.Position.Column, f.Message, f.ID, f.Family, len(f.Fix) > 0,
		})
	}
	return writeJSON(w, out)
}
