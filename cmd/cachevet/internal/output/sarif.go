package output

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/cachevet/cachevet/analyzer/baseline"
	"github.com/cachevet/cachevet/analyzer/config"
	"github.com/cachevet/cachevet/analyzer/report"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/check"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/ruledoc"
)

const homePage = "https://github.com/cachevet/cachevet"

// The part of SARIF 2.1.0 that GitHub code scanning reads.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		ColumnKind  string            `json:"columnKind"`
		Results     []sarifResult     `json:"results"`
	}
	sarifDriver struct {
		Name           string      `json:"name"`
		Version        string      `json:"version"`
		InformationURI string      `json:"informationUri"`
		Rules          []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID               string    `json:"id"`
		Name             string    `json:"name"`
		ShortDescription sarifText `json:"shortDescription"`
		FullDescription  sarifText `json:"fullDescription"`
		Help             sarifText `json:"help"`
		HelpURI          string    `json:"helpUri"`
	}
	sarifText struct {
		Text     string `json:"text"`
		Markdown string `json:"markdown,omitempty"`
	}
	sarifInvocation struct {
		Successful    bool                `json:"executionSuccessful"`
		Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotification struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
	}
	sarifResult struct {
		RuleID       string            `json:"ruleId"`
		RuleIndex    int               `json:"ruleIndex"`
		Level        string            `json:"level"`
		Message      sarifText         `json:"message"`
		Locations    []sarifLocation   `json:"locations"`
		CodeFlows    []sarifCodeFlow   `json:"codeFlows,omitempty"`
		Fingerprints map[string]string `json:"partialFingerprints"`
	}
	sarifCodeFlow struct {
		Threads []sarifThreadFlow `json:"threadFlows"`
	}
	sarifThreadFlow struct {
		Steps []sarifStep `json:"locations"`
	}
	sarifStep struct {
		Location sarifLocation `json:"location"`
	}
	sarifLocation struct {
		Message  *sarifText `json:"message,omitempty"`
		Physical struct {
			Artifact struct {
				URI  string `json:"uri"`
				Base string `json:"uriBaseId"`
			} `json:"artifactLocation"`
			Region struct {
				Line   int `json:"startLine"`
				Column int `json:"startColumn"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
)

// In a SARIF message, braces mark a placeholder and brackets a link.
var sarifMessage = strings.NewReplacer("{", "{{", "}", "}}", `\`, `\\`, "[", `\[`, "]", `\]`)

func (p *Printer) sarif(w io.Writer, o *check.Outcome) error {
	run := sarifRun{ColumnKind: "utf16CodeUnits", Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{"cachevet", p.Version, homePage, sarifRules()}

	invocation := sarifInvocation{Successful: len(p.problems(o)) == 0}
	for _, problem := range p.problems(o) {
		message := sarifText{Text: sarifMessage.Replace(problem)}
		invocation.Notifications = append(invocation.Notifications, sarifNotification{"error", message})
	}
	run.Invocations = []sarifInvocation{invocation}

	seen := baseline.Baseline{}
	for _, f := range o.Findings {
		id := baseline.Identify(f)
		id.Level = ""
		seen[id]++
		run.Results = append(run.Results, sarifResult{
			RuleID:       string(f.Rule),
			RuleIndex:    slices.Index(config.Rules(), f.Rule),
			Level:        severity(f.Level),
			Message:      sarifText{Text: sarifMessage.Replace(string(f.Rule) + ": " + f.Message)},
			Locations:    []sarifLocation{p.sarifLocation(f.Position)},
			CodeFlows:    p.codeFlows(f.Steps),
			Fingerprints: map[string]string{fingerprintName: fingerprint(id, seen[id])},
		})
	}
	return writeJSON(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

func sarifRules() []sarifRule {
	var rules []sarifRule
	for _, doc := range ruledoc.All() {
		rules = append(rules, sarifRule{
			ID:               string(doc.Rule),
			Name:             string(doc.Rule),
			ShortDescription: sarifText{Text: doc.Summary},
			FullDescription:  sarifText{Text: doc.Lead},
			Help:             sarifText{doc.Plain(), doc.Markdown},
			HelpURI:          homePage + "/blob/main/docs/rules.md#" + string(doc.Rule),
		})
	}
	return rules
}

func (p *Printer) codeFlows(steps []report.Step) []sarifCodeFlow {
	if len(steps) == 0 {
		return nil
	}
	var thread sarifThreadFlow
	for _, step := range steps {
		location := p.sarifLocation(step.Position)
		location.Message = &sarifText{Text: sarifMessage.Replace(step.Note)}
		thread.Steps = append(thread.Steps, sarifStep{location})
	}
	return []sarifCodeFlow{{[]sarifThreadFlow{thread}}}
}

func (p *Printer) sarifLocation(at report.Position) sarifLocation {
	var l sarifLocation
	l.Physical.Artifact.URI = (&url.URL{Path: relative(p.Repository, at.File)}).String()
	l.Physical.Artifact.Base = "%SRCROOT%"
	l.Physical.Region.Line, l.Physical.Region.Column = max(1, at.Line), p.characterColumn(at)
	return l
}

// characterColumn counts as editors and browsers do, where Go counts bytes.
func (p *Printer) characterColumn(at report.Position) int {
	line, before := p.sourceLine(at)
	if line == "" {
		return max(1, at.Column)
	}
	return 1 + len(utf16.Encode([]rune(before)))
}

// fingerprintName is not primaryLocationLineHash: GitHub's upload-sarif action computes that one from the source,
// and warns of each result that brings another value.
const fingerprintName = "cachevet/v2"

// fingerprint follows the baseline's identity, so that it survives the same edits as an entry.
func fingerprint(id baseline.ID, occurrence int) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %q", id.Rule, id.Package, id.Function, id.Key, id.Subject))
	return fmt.Sprintf("%x:%d", sum[:8], occurrence)
}
