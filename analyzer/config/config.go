// Package config defines cachevet's settings and reads them from .cachevet.yaml.
package config

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/cachevet/cachevet/analyzer/baseline"
	"github.com/cachevet/cachevet/analyzer/report"
	"github.com/cachevet/cachevet/internal/buildid"
)

// Config holds the settings. The zero value runs every rule with the built-in words and stores.
type Config struct {
	// Strict adds the checks that suit a code base written to the contract.
	Strict bool `json:"strict"`
	// Enable, if not empty, lists the only rules to run. Directives are checked all the same.
	Enable  []report.Rule `json:"enable"`
	Disable []report.Rule `json:"disable"`
	// Level, if it is [report.Defect], keeps defects only.
	Level report.Level `json:"level"`
	// Audience lists the packages whose readers may all see the same, so that their keys need no scope.
	Audience Audience `json:"audience"`
	// MaxTTL is the longest TTL that is accepted in place of evictions. Zero stands for five minutes.
	MaxTTL Duration `json:"max-ttl"`
	// Scopes are further words that name a reader scope.
	Scopes []string `json:"scopes"`
	// Forbidden and Versions are further fields, each as Field, Type.Field or pkg.Type.Field.
	Forbidden []string `json:"forbidden"`
	Versions  []string `json:"versions"`
	Stores    []Store  `json:"stores"`
	// Modules are dependencies to read from source, as if they were the user's own. Each covers the paths below it.
	Modules []string `json:"modules"`
	// Exclude lists glob patterns, relative to Dir, of the files and directories that get no findings.
	Exclude []string `json:"exclude"`

	// Dir is the directory of the configuration file, or else the one that the search began in.
	Dir string `json:"-"`
	// File is the path of the configuration file; empty if there is none.
	File string `json:"-"`
	// Lines holds the line of each entry in File.
	Lines map[Entry]int `json:"-"`
	// Baseline is the path of the baseline file; empty if there is none.
	Baseline string `json:"-"`
}

// Store describes one call of a store that cachevet does not recognise by itself.
type Store struct {
	// Signature names the call and its arguments, as in "example.com/kv.Client.Fetch(_, key, into)".
	Signature string `json:"signature"`
	// Op is get, set, load, evict or flush.
	Op string `json:"op"`
	// Remote says that entries leave the process.
	Remote bool `json:"remote"`
}

// Rules lists every category of finding, in the order of the documentation.
func Rules() []report.Rule {
	return []report.Rule{
		report.KeyScope, report.Projection, report.VersionCheck, report.KeyDeps,
		report.KeyCollision, report.Invalidation, report.SharedMutation, report.FailureCached, report.Expiry, report.Directive,
	}
}

// Enabled reports whether findings of the rule are wanted.
func (c Config) Enabled(rule report.Rule) bool {
	if slices.Contains(c.Disable, rule) {
		return false
	}
	return len(c.Enable) == 0 || rule == report.Directive || slices.Contains(c.Enable, rule)
}

// Keeps reports whether findings of the level are wanted.
func (c Config) Keeps(level report.Level) bool {
	return c.Level != report.Defect || level != report.Contract
}

// AcceptedTTL returns the TTL over which a family that nothing evicts is reported.
func (c Config) AcceptedTTL() time.Duration { return cmp.Or(time.Duration(c.MaxTTL), 5*time.Minute) }

// Excluded reports whether a pattern of Exclude matches the file or a directory above it.
// As in .gitignore, a pattern with no slash before its end matches at any depth.
func (c Config) Excluded(file string) bool {
	if len(c.Exclude) == 0 {
		return false
	}
	relative, err := filepath.Rel(physical(c.Dir), physical(file))
	if err != nil || !filepath.IsLocal(relative) {
		return false
	}
	name := filepath.ToSlash(relative)
	return slices.ContainsFunc(c.Exclude, func(pattern string) bool {
		pattern = strings.TrimSuffix(pattern, "/")
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
		return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
	})
}

// physical resolves symbolic links, since drivers differ in which spelling of a path they give.
func physical(path string) string {
	path, _ = filepath.Abs(path) // on failure the empty path matches nothing
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// With lays flags or plugin settings over c. Their Enable replaces c's choice of rules; other lists add to c's.
func (c Config) With(over Config) Config {
	c.Strict = c.Strict || over.Strict
	c.Level = cmp.Or(over.Level, c.Level)
	c.MaxTTL = cmp.Or(over.MaxTTL, c.MaxTTL)
	if len(over.Enable) > 0 {
		c.Enable, c.Disable = over.Enable, nil
	}
	c.Disable = slices.Concat(c.Disable, over.Disable)
	c.Audience = slices.Concat(c.Audience, over.Audience)
	c.Scopes = slices.Concat(c.Scopes, over.Scopes)
	c.Forbidden = slices.Concat(c.Forbidden, over.Forbidden)
	c.Versions = slices.Concat(c.Versions, over.Versions)
	c.Stores = slices.Concat(c.Stores, over.Stores)
	c.Modules = slices.Concat(c.Modules, over.Modules)
	c.Exclude = slices.Concat(c.Exclude, over.Exclude)
	return c
}

// RegisterFlags defines -strict, -level, -enable and -disable, which fill c.
func (c *Config) RegisterFlags(flags *flag.FlagSet) {
	flags.BoolVar(&c.Strict, "strict", false, "hold every data cache to the whole contract")
	flags.Func("level", "report findings of this `level` and above: defect, or contract (the default)", func(name string) error {
		c.Level = report.Level(name)
		return checkLevel(c.Level)
	})
	flags.Func("enable", "run only these comma-separated `rules`", appendRules(&c.Enable))
	flags.Func("disable", "do not run these comma-separated `rules`", appendRules(&c.Disable))
}

func appendRules(rules *[]report.Rule) func(string) error {
	return func(list string) error {
		for name := range strings.SplitSeq(list, ",") {
			rule := report.Rule(strings.TrimSpace(name))
			if err := CheckRule(rule); err != nil {
				return err
			}
			*rules = append(*rules, rule)
		}
		return nil
	}
}

// Fingerprint hashes this build and all settings that can change a finding, for drivers that cache results.
// It fails if the baseline cannot be read.
func (c Config) Fingerprint() (string, error) {
	accepted, err := baseline.Read(c.Baseline)
	if err != nil {
		return "", err
	}
	return c.FingerprintWith(accepted)
}

// FingerprintWith is like Fingerprint, for a baseline that has been read.
func (c Config) FingerprintWith(accepted baseline.Baseline) (string, error) {
	build, err := buildid.Get()
	if err != nil {
		return "", err
	}
	// Cached facts hold absolute paths, so checkouts must not share them; but runs within one module should.
	if module := Nearest(c.Dir, "go.mod"); c.File == "" && len(c.Exclude) == 0 && module != "" {
		c.Dir = filepath.Dir(module)
	}
	settings, err := json.Marshal(c)
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %s %q %v %s", build, settings, c.Dir, c.Lines, accepted.Encode()))
	return hex.EncodeToString(sum[:16]), nil
}
