// Package goversion tells whether this binary can read code written for some Go release.
package goversion

import (
	"fmt"
	"go/version"
	"os"
	"runtime"
	"strings"
)

// Check returns an error that says how to rebuild cachevet if the release, as in "go1.27.1", has a newer language
// than the one that built this binary. what names the code that needs it.
func Check(what, release string) error {
	own, _, _ := strings.Cut(runtime.Version(), " ") // experiments follow the version
	if !version.IsValid(own) || version.Compare(version.Lang(release), version.Lang(own)) <= 0 {
		return nil
	}
	if release == version.Lang(release) {
		release += ".0" // go1.27 is a language, and names no toolchain
	}
	remedy := "rebuild it: GOTOOLCHAIN=" + release + " go install github.com/cachevet/cachevet/cmd/cachevet@latest"
	if os.Getenv("PRE_COMMIT") != "" {
		remedy = fmt.Sprintf("to have pre-commit rebuild it, add \"language_version: %s\" to the hook in .pre-commit-config.yaml",
			strings.TrimPrefix(release, "go"))
	}
	return fmt.Errorf("%s needs %s, but cachevet was built with %s; %s", what, release, own, remedy)
}
