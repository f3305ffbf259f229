package load

import "testing"

// The runtime and its like use every corner of the language.
func TestNoSoundCodeIsSkipped(t *testing.T) {
	program, err := Load(t.Context(), Request{Dir: t.TempDir(), Patterns: []string{"encoding/json"}, Env: []string{"CGO_ENABLED=0"}})
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range program.All {
		if p.Path == "unsafe" {
			continue
		}
		source, err := program.Read(p)
		if err != nil {
			t.Fatal(err)
		}
		if syntax, errs := program.TypeCheck(source); len(errs) > 0 {
			t.Errorf("%s: %v", p.Path, errs)
		} else if len(syntax.Skipped) > 0 {
			t.Errorf("%s: skipped %v", p.Path, syntax.Skipped)
		}
	}
}
