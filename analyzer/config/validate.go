package config

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/mod/module"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/naming"
	"github.com/cachevet/cachevet/analyzer/report"
)

// itemError is a bad item of a list. It says which, so that a file's reader can give the line.
type itemError struct {
	key   string
	index int
	err   error
}

func (e *itemError) Error() string { return e.key + ": " + e.err.Error() }

// Validate returns the first bad setting.
func (c Config) Validate() error {
	return cmp.Or(
		checkEach("enable", c.Enable, CheckRule),
		checkEach("disable", c.Disable, CheckRule),
		checkEach("level", []report.Level{c.Level}, checkLevel),
		checkEach("audience", c.Audience, checkPackagePattern),
		checkEach("scopes", c.Scopes, checkWord),
		checkEach("forbidden", c.Forbidden, checkField),
		checkEach("versions", c.Versions, checkField),
		checkEach("stores", c.Stores, checkStore),
		checkEach("modules", c.Modules, module.CheckImportPath),
		checkEach("exclude", c.Exclude, checkPattern),
	)
}

func checkEach[T any](key string, items []T, check func(T) error) error {
	for i, item := range items {
		if err := check(item); err != nil {
			return &itemError{key, i, err}
		}
	}
	return nil
}

// CheckRule returns an error that lists the rules, unless rule is one of them.
func CheckRule(rule report.Rule) error {
	if slices.Contains(Rules(), rule) {
		return nil
	}
	var names []string
	for _, known := range Rules() {
		names = append(names, string(known))
	}
	return fmt.Errorf("unknown rule %q; the rules are %s", rule, strings.Join(names, ", "))
}

func checkLevel(level report.Level) error {
	if level != "" && level != report.Defect && level != report.Contract {
		return fmt.Errorf("unknown level %q; the levels are %s and %s", level, report.Defect, report.Contract)
	}
	return nil
}

func checkPackagePattern(pattern string) error {
	if pattern != everyPackage && module.CheckImportPath(strings.TrimSuffix(pattern, "/...")) != nil {
		return fmt.Errorf(`%q is not an import path, such as example.com/shop/admin/... or example.com/shop`, pattern)
	}
	return nil
}

func checkWord(word string) error {
	if n := len(naming.Split(word)); n < 1 || n > 2 || strings.ContainsAny(word, ",; ") {
		return fmt.Errorf("%q is not one word, such as shop, or a pair, such as back-office", word)
	}
	return nil
}

func checkField(field string) error {
	bad := fmt.Errorf("%q is not Field, Type.Field or pkg.Type.Field", field)
	parts := strings.Split(field, ".")
	names := max(0, len(parts)-2)
	if names > 0 && module.CheckImportPath(strings.Join(parts[:names], ".")) != nil {
		return bad
	}
	for _, name := range parts[names:] {
		if !token.IsIdentifier(name) {
			return bad
		}
	}
	return nil
}

func checkStore(store Store) error {
	if store.Signature == "" || store.Op == "" {
		return errors.New("a store needs a signature and an op")
	}
	_, err := catalog.ParseCustom(store.Signature, store.Op, store.Remote)
	return err
}

func checkPattern(pattern string) error {
	switch {
	case strings.Contains(pattern, `\`):
		return fmt.Errorf("%q has a backslash; separate directories with / on every system", pattern)
	case strings.HasSuffix(pattern, "..."):
		return fmt.Errorf("%q is a package pattern; name the directory, which covers all below it", pattern)
	case strings.HasPrefix(pattern, "!"):
		return fmt.Errorf("%q is negated, which is not supported", pattern)
	case strings.Trim(pattern, "./") == "" || slices.Contains(strings.Split(pattern, "/"), ".."):
		return fmt.Errorf("%q names nothing below the configuration file's directory", pattern)
	case !doublestar.ValidatePattern(pattern):
		return fmt.Errorf("%q is not a valid glob pattern", pattern)
	}
	return nil
}
