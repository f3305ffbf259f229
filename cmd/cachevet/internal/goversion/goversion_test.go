package goversion_test

import (
	"strings"
	"testing"

	"github.com/cachevet/cachevet/cmd/cachevet/internal/goversion"
)

func TestOnlyANewerLanguageNeedsARebuild(t *testing.T) {
	for _, release := range []string{"", "go1.16", "go1.26.99"} {
		if err := goversion.Check("app", release); err != nil {
			t.Errorf("%q: %v", release, err)
		}
	}
	for _, c := range []struct{ preCommit, release, want string }{
		{"", "go1.99", "GOTOOLCHAIN=go1.99.0 go install "},
		{"", "go1.99.2", "GOTOOLCHAIN=go1.99.2 go install "},
		{"1", "go1.99.2", `"language_version: 1.99.2"`},
	} {
		t.Setenv("PRE_COMMIT", c.preCommit)
		if err := goversion.Check("app", c.release); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
