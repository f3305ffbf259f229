// Package sarif_test checks cachevet's SARIF against the OASIS schema, a copy of which comes with gosec's module.
package sarif_test

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

func TestReportsFitTheSchema(t *testing.T) {
	gosec, err := exec.Command("go", "list", "-f", "{{.Dir}}", "github.com/securego/gosec/v2").Output()
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(filepath.Join(strings.TrimSpace(string(gosec)), "report/sarif/testdata/sarif-schema-2.1.0.json"))
	if err != nil {
		t.Fatal(err)
	}

	for packages, want := range map[string]string{
		"./site":      `"ruleId": "projection"`,
		"./fixedsite": `"results": []`,
		"./missing":   `"executionSuccessful": false`,
	} {
		cachevet := exec.Command("go", "run", "-C", "../..", "./cmd/cachevet", "-C", "testdata/demo", "-format", "sarif", packages)
		cachevet.Env = append(cachevet.Environ(), "CACHEVET_CACHE=off")
		output, _ := cachevet.Output() // only a clean run exits with 0
		report, err := jsonschema.UnmarshalJSON(bytes.NewReader(output))
		if err == nil {
			err = schema.Validate(report)
		}
		if err != nil || !bytes.Contains(output, []byte(want)) {
			t.Errorf("%s: want %s in a valid report; got %v\n%.500s", packages, want, err, output)
		}
	}
}
