// Package golangci registers cachevet as a module plugin of golangci-lint v2.
package golangci

import (
	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/cachevet/cachevet/analyzer"
	"github.com/cachevet/cachevet/analyzer/config"
)

func init() { register.Plugin("cachevet", New) }

// settings are the keys of .cachevet.yaml, which they are laid over, and the path of another such file.
type settings struct {
	config.Config
	ConfigFile string `json:"config"`
}

// New returns the plugin for the settings in .golangci.yml.
func New(raw any) (register.LinterPlugin, error) {
	s, err := register.DecodeSettings[settings](raw)
	if err != nil {
		return nil, err
	}
	return s, s.Validate()
}

// BuildAnalyzers implements [register.LinterPlugin].
func (s settings) BuildAnalyzers() ([]*analysis.Analyzer, error) {
	c, err := config.Load(".", s.ConfigFile)
	if err != nil {
		return nil, err
	}
	c = c.With(s.Config)
	fingerprint, err := c.Fingerprint()
	if err != nil {
		return nil, err
	}
	// golangci-lint knows nothing of our files or our version, but it caches facts under their analyzer's name
	// and issues under the names of all that are returned here.
	a := analyzer.New(c)
	facts := analyzer.FactHolder(a)
	facts.Name += "_" + fingerprint
	return []*analysis.Analyzer{a, facts}, nil
}

// GetLoadMode implements [register.LinterPlugin].
func (settings) GetLoadMode() string { return register.LoadModeTypesInfo }
