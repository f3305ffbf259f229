package output

import (
	"io"

	"github.com/cachevet/cachevet/analyzer/baseline"
	"github.com/cachevet/cachevet/analyzer/report"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/check"
)

type jsonFinding struct {
	report.Position
	Message string `json:"message"`
	baseline.ID
	Family  string        `json:"family,omitempty"`
	Steps   []report.Step `json:"steps,omitempty"`
	Fixable bool          `json:"fixable"`
}

// jsonLimits ends every JSON report with what the run could not see.
type jsonLimits struct {
	Gaps       []report.Gap    `json:"gaps"`
	NotChecked []check.Failure `json:"notChecked"`
	Unmatched  []string        `json:"unmatchedSettings"`
	Summary    check.Summary   `json:"summary"`
}

func (p *Printer) limits(o *check.Outcome) jsonLimits {
	return jsonLimits{p.gaps(o.Gaps, o.Unread), p.failures(o), p.shortPaths(o.Unmatched), o.Summary()}
}

func (p *Printer) findingsJSON(w io.Writer, o *check.Outcome) error {
	findings := []jsonFinding{}
	for _, f := range o.Findings {
		f.Position.File = p.Path(f.Position.File)
		finding := jsonFinding{Position: f.Position, Message: f.Message, ID: baseline.Identify(f), Family: f.Family, Fixable: len(f.Fix) > 0}
		for _, step := range f.Steps {
			step.File = p.Path(step.File)
			finding.Steps = append(finding.Steps, step)
		}
		findings = append(findings, finding)
	}
	return writeJSON(w, struct {
		Findings []jsonFinding `json:"findings"`
		Obsolete []baseline.ID `json:"obsoleteBaseline"`
		jsonLimits
	}{findings, append([]baseline.ID{}, o.Obsolete.IDs()...), p.limits(o)})
}
