package config_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/cachevet/cachevet/analyzer/config"
	"github.com/cachevet/cachevet/analyzer/report"
)

const everyKey = `strict: true
enable: [keyscope, keydeps]
disable:
  - keydeps
level: defect
audience: [example.com/shop/admin/...]
max-ttl: 1h
scopes: [storefront]
forbidden: [Margin, Product.Cost, shop.Product.Vendor, example.com/shop.Product.Notes]
versions: [Edition]
stores:
  - signature: example.com/kv.Client.Fetch(_, key, into)
    op: get
    remote: true
modules: [example.com/kv]
exclude: ["*_old.go"]
`

// load reads the file from a directory below it.
func load(t *testing.T, name, content string) (config.Config, error) {
	dir := t.TempDir()
	below := filepath.Join(dir, "a", "b")
	if err := errors.Join(os.MkdirAll(below, 0o700), os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
	c, err := config.Load(below, "")
	c.Dir, c.File, c.Lines = "", "", nil
	return c, err
}

func TestEveryKeyHoweverTheFileIsSaved(t *testing.T) {
	want := config.Config{
		Strict: true, Enable: []report.Rule{report.KeyScope, report.KeyDeps}, Disable: []report.Rule{report.KeyDeps},
		Level: report.Defect, Audience: config.Audience{"example.com/shop/admin/..."}, MaxTTL: config.Duration(time.Hour),
		Scopes:    []string{"storefront"},
		Forbidden: []string{"Margin", "Product.Cost", "shop.Product.Vendor", "example.com/shop.Product.Notes"},
		Versions:  []string{"Edition"},
		Stores:    []config.Store{{Signature: "example.com/kv.Client.Fetch(_, key, into)", Op: "get", Remote: true}},
		Modules:   []string{"example.com/kv"}, Exclude: []string{"*_old.go"},
	}
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + everyKey)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, content := range map[string]string{
		"plain":       everyKey,
		"CRLF":        strings.ReplaceAll(everyKey, "\n", "\r\n"),
		"BOM":         "\uFEFF" + everyKey,
		"UTF-16":      string(wide),
		"empty lines": strings.ReplaceAll(everyKey, "\n", "\n\n"),
		"markers":     "---\n" + everyKey + "---\n",
	} {
		if got, err := load(t, config.FileName, content); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestAFileThatSetsNothing(t *testing.T) {
	for _, content := range []string{"", "# later\n", "exclude:\n# - legacy\n"} {
		if got, err := load(t, config.FileName, content); err != nil || !reflect.DeepEqual(got, config.Config{}) {
			t.Errorf("%q: got %+v, %v", content, got, err)
		}
	}
}

func TestAFaultIsGivenWithItsLine(t *testing.T) {
	for content, want := range map[string]string{
		"\nStrict: true":                           `:2: unknown key "Strict"; the keys are audience, disable, `,
		"\nlevel: error":                           `:2: level: unknown level "error"`,
		"audience: public":                         ":1: audience: want one, or a list",
		"audience: [./admin/...]":                  `:1: audience: "./admin/..." is not an import path`,
		"max-ttl: 300":                             ":1: max-ttl: want a positive duration",
		"max-ttl: 0s":                              ":1: max-ttl: want a positive duration",
		"strict: true\n<<<<<<< HEAD\r\n":           ":2: this is the marker of a merge conflict",
		"strict: maybe":                            ":1: strict: want true or false",
		"strict: true\nstrict: false":              ":2: strict is set twice",
		"disable:\n  - keyscope\n  - keyscopes":    `:3: disable: unknown rule "keyscopes"`,
		"disable: keyscope":                        ":1: disable: want a list",
		"a: &a [x]":                                `:1: unknown key "a"`,
		"scopes: &words [shop]\nenable: *words":    `:1: enable: unknown rule "shop"`,
		"scopes: [[a]]":                            ":1: scopes: want text",
		"scopes:\n  -":                             `:2: scopes: "" is not one word`,
		"scopes: [shop region]":                    "is not one word",
		"forbidden: [User.]":                       `:1: forbidden: "User." is not Field,`,
		"versions: ['*.Rev']":                      `:1: versions: "*.Rev" is not Field,`,
		"modules: [example.com/kv@v1.0.0]":         ":1: modules: ",
		"exclude: ['[']":                           "not a valid glob",
		"exclude: [./legacy/...]":                  "is a package pattern",
		`exclude: [a\b]`:                           "has a backslash",
		"exclude: [../a]":                          "names nothing below",
		"exclude: ['!a']":                          "is negated",
		"stores:\n  - op: get":                     ":2: stores: a store needs a signature and an op",
		"stores:\n  - op: get\n    sig: x":         `:3: unknown key "sig"; the keys are op, remote, signature`,
		"stores:\n  - {op: fetch, signature: a.F}": ":2: stores: ",
		"- strict":                                 `:1: want "key: value" lines`,
		"strict: true\n---\nstrict: false":         ":2: a second YAML document",
		"scopes:\n\t- a":                           ":2: found character that cannot start any token",
		strings.Repeat("#", 1<<20+1):               "larger than the limit of 1 MiB",
	} {
		_, err := load(t, config.FileName, content)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), config.FileName) {
			t.Errorf("%.50q: got %v, want %q", content, err, want)
		}
	}
}

func TestAMisspeltNameIsNotPassedOver(t *testing.T) {
	if _, err := load(t, ".cachevet.yml", "strict: true"); err == nil || !strings.Contains(err.Error(), "rename") {
		t.Errorf("got %v", err)
	}
}

func TestExcluded(t *testing.T) {
	dir := t.TempDir()
	for _, c := range []struct {
		pattern, file string
		want          bool
	}{
		{"legacy", "legacy/a.go", true},
		{"legacy/", "app/legacy/x/a.go", true},
		{"legacy", "legacy2/a.go", false},
		{"./legacy", "app/legacy/a.go", false},
		{"/legacy", "legacy/a.go", true},
		{"app/legacy", "app/legacy/a.go", true},
		{"*_old.go", "app/a_old.go", true},
		{"app/*.go", "app/x/a.go", false},
		{"app/**/db", "app/x/y/db/a.go", true},
		{"legacy", "../legacy/a.go", false},
	} {
		settings := config.Config{Dir: filepath.Join(dir, "root"), Exclude: []string{c.pattern}}
		if got := settings.Excluded(filepath.Join(settings.Dir, c.file)); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}

func TestOneAudience(t *testing.T) {
	for setting, want := range map[string][]string{
		"":                         nil,
		"one":                      {"app", "app/admin", "app/admin/users", "app/administer"},
		"[app/admin]":              {"app/admin"},
		"[app/admin/..., app/old]": {"app/admin", "app/admin/users"},
	} {
		c, err := load(t, config.FileName, "audience: "+setting)
		var got []string
		for _, path := range []string{"app", "app/admin", "app/admin/users", "app/administer"} {
			if c.OneAudience(path) {
				got = append(got, path)
			}
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q covers %q, %v", setting, got, err)
		}
	}
}

// golangci-lint hands its settings over as JSON.
func TestSettingsAsJSON(t *testing.T) {
	var c config.Config
	if got := c.AcceptedTTL(); got != 5*time.Minute {
		t.Errorf("the default TTL is %v", got)
	}
	err := json.Unmarshal([]byte(`{"audience": "one", "max-ttl": "90s"}`), &c)
	if err != nil || !c.OneAudience("app") || c.AcceptedTTL() != 90*time.Second {
		t.Errorf("got %+v, %v", c, err)
	}
}
