package directive_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"github.com/cachevet/cachevet/analyzer/internal/directive"
	"github.com/cachevet/cachevet/analyzer/report"
)

type parsed struct {
	source     string
	fset       *token.FileSet
	directives []directive.Directive
	problems   []directive.Problem
}

func parse(source string) (parsed, error) {
	p := parsed{source: source, fset: token.NewFileSet()}
	file, err := parser.ParseFile(p.fset, "p.go", source, parser.ParseComments)
	if err != nil {
		return p, err
	}
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}}
	_, _ = (&types.Config{Error: func(error) {}}).Check("p", p.fset, []*ast.File{file}, info) // names need not resolve
	p.directives, p.problems = directive.Parse(p.fset, file, info)
	return p, nil
}

func mustParse(t *testing.T, source string) parsed {
	p, err := parse(source)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// pos returns the position of the first occurrence of text.
func (p parsed) pos(text string) token.Pos { return token.Pos(1 + strings.Index(p.source, text)) }

func TestText(t *testing.T) {
	for comment, want := range map[string]string{
		"//cachevet:cache":                            `cache "" ""`,
		"//cachevet:notcache a  lock\r":               `notcache "" "a lock"`,
		"//cachevet:scope\tpublic\tone audience":      `scope "public" "one audience"`,
		"//cachevet:stale 1h30m see https://x.test/y": `stale "1h30m" "see https://x.test/y"`,
		"//cachevet:ignore keydeps why //nolint:lll":  `ignore "keydeps" "why"`,
		"//cachevet:ignore keydeps //nolint:lll":      "ignore lacks its reason; write //cachevet:ignore RULE REASON",
		"//cachevet:ignore directive why":             "cannot be ignored",
		"//cachevet:ignore KeyDeps why":               `unknown rule "KeyDeps"`,
		"//cachevet:stale -5m why":                    "not a positive duration",
		"//cachevet:Cache":                            `unknown directive "Cache"`,
		"//cachevet:":                                 "has no effect",
		"//cachevet: cache":                           "has no effect",
		"//CacheVet:cache":                            "has no effect",
		"//\u00a0cachevet:cache":                      "has no effect",
		"/*cachevet:cache*/":                          "has no effect",
	} {
		p := mustParse(t, "package p\n"+comment+"\nvar v int\n")
		var got string
		for _, d := range p.directives {
			got += fmt.Sprintf("%s %q %q", d.Kind, d.Argument, d.Reason)
		}
		for _, problem := range p.problems {
			got += problem.Message
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", comment, got, want)
		}
	}
}

func TestWhatADirectiveAnnotates(t *testing.T) {
	for _, c := range []struct{ source, code, objects string }{
		{"// F is documented.\n//\n@\nfunc F() {}", "func F() {}", "F"},
		{"@\n\n// T follows a gap.\ntype T int", "type T int", "T"},
		{"var (\n\ta int\n\t@\n\tb, c int\n)", "b, c int", "b c"},
		{"@\nvar (\n\ta int\n\tb int\n)", "var (\n\ta int\n\tb int\n)", "a b"},
		{"type T struct {\n\ta int @\n\tb int\n}", "a int", "a"},
		{"type U int\ntype T struct {\n\t@\n\t*U\n}", "*U", "U"},
		{"type T interface {\n\t@\n\tGet(k string)\n}", "Get(k string)", "Get"},
		{"func F(k string) { @\n\tg()\n}", "func F(k string) { @\n\tg()\n}", "F"},
		{"func F() {\n\t@\n\tk := 1\n\tg(k)\n}", "k := 1", "k"},
		{"func F() {\n\tif x { @\n\t\tg()\n\t}\n}", "if x { @\n\t\tg()\n\t}", ""},
		{"func F() {\n\tg(1,\n\t\t@\n\t\t2)\n\th()\n}", "g(1,\n\t\t@\n\t\t2)", ""},
		{"func F() {\n\tg(func() {\n\t\th()\n\t}) @\n\ti()\n}", "g(func() {\n\t\th()\n\t})", ""},
		{"func F() {\n\tswitch {\n\tcase x:\n\t\t@\n\t\tg()\n\t}\n}", "g()", ""},
	} {
		expand := strings.NewReplacer("@", "//cachevet:stale 1s why").Replace
		p := mustParse(t, "package p\n\n"+expand(c.source)+"\n")
		if len(p.directives) != 1 {
			t.Errorf("%q: got %v", c.source, p.problems)
			continue
		}
		d := p.directives[0]
		var names []string
		for _, object := range d.Objects {
			names = append(names, object.Name())
		}
		if code := p.source[d.From-1 : d.To-1]; code != expand(c.code) || strings.Join(names, " ") != c.objects {
			t.Errorf("%q: annotates %q, which declares %q", c.source, code, names)
		}
	}
}

func TestADirectiveWithNoCodeToAnnotate(t *testing.T) {
	for _, source := range []string{"@\npackage p\nvar v int", "package p\nvar v int\n@", "package p\nfunc F() {\n@\n}\nvar v int"} {
		p := mustParse(t, strings.ReplaceAll(source, "@", "//cachevet:cache"))
		if len(p.problems) != 1 || !strings.Contains(p.problems[0].Message, "annotates nothing") {
			t.Errorf("%q: got %v", source, p.problems)
		}
	}
}

// silence applies the ignores in source to findings that are written as "place" or "place subject",
// where place is text of the source. It returns those that remain, and then the messages about the ignores.
func silence(t *testing.T, source string, texts ...string) []string {
	p := mustParse(t, source)
	at := func(pos token.Pos) report.Position { return report.Locate(p.fset, pos) }
	var ignores []directive.Silencer
	for _, d := range p.directives {
		ignores = append(ignores, directive.Silencer{Rule: report.Rule(d.Argument), Subject: d.Subject, At: at(d.Pos), From: at(d.From), To: at(d.To)})
	}
	var findings []report.Finding
	for _, text := range texts {
		place, subject, _ := strings.Cut(text, " ")
		findings = append(findings, report.Finding{Rule: report.KeyDeps, Position: at(p.pos(place)), Subject: subject, Message: text})
	}
	kept, idle := directive.Silence(ignores, findings)
	var messages []string
	for _, f := range append(kept, idle...) {
		problem, _, _ := strings.Cut(f.Message, ";")
		messages = append(messages, problem)
	}
	return messages
}

func TestEachIgnoreTakesTheNearestFinding(t *testing.T) {
	got := silence(t, `package p

//cachevet:ignore keydeps outer
func F() {
	first() //cachevet:ignore keydeps inner
	second()
	g(third,
		//cachevet:ignore keydeps between lines
		fourth)
}
`, "first", "second", "third", "fourth")
	if !slices.Equal(got, []string{"third"}) {
		t.Errorf("left %q", got)
	}
}

func TestAnIgnoreNeverHidesASecondSubject(t *testing.T) {
	both := []string{"store r.locale", "store page"}
	for rules, want := range map[string][]string{
		"keydeps":                {"store r.locale", "store page", "ignore could mean r.locale or page"},
		"keydeps keydeps":        nil,
		"keydeps:page":           {"store r.locale"},
		"keydeps:locale":         {"store page"},
		"keydeps keydeps:locale": nil,
		"keydeps:ale":            {"store r.locale", "store page", "ignore silences no keydeps:ale finding"},
	} {
		source := "package p\nfunc F() {\n"
		for rule := range strings.FieldsSeq(rules) {
			source += "//cachevet:ignore " + rule + " why\n"
		}
		if got := silence(t, source+"store()\n}\n", both...); !slices.Equal(got, want) {
			t.Errorf("%s: left %q, want %q", rules, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("//cachevet:stale 5m why\nvar v int")
	f.Add("func F() {\n\tg(1, //cachevet:ignore keydeps why\n\t2)\n}")
	f.Add("type T struct{ /* cachevet:cache */ a int }\n//cachevet:")
	f.Fuzz(func(t *testing.T, body string) {
		p, err := parse("package p\n" + body)
		if err != nil {
			return
		}
		for _, d := range p.directives {
			if d.From >= d.To || d.Kind != directive.Cache && d.Reason == "" {
				t.Errorf("accepted %+v", d)
			}
		}
		for _, problem := range p.problems {
			if problem.Message == "" || strings.ContainsAny(problem.Message, "\n\r\x1b") {
				t.Errorf("the message is not one line of text: %q", problem.Message)
			}
		}
	})
}
