package analyzer_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cachevet/cachevet/analyzer/report"
)

// A keySink is one way to build a key in steps. In add, $ is the text to append.
type keySink struct{ declare, add, finish string }

var keySinks = []keySink{
	{`k := "k:public"`, `k += ":" + $`, `k`},
	{`k := []byte("k:public")`, `k = append(append(k, ':'), $...)`, `string(k)`},
	{`k := []string{"k:public"}`, `k = append(k, $)`, `join(k)`},
	{`k := &Builder{text: "k:public"}`, `k.Add($)`, `k.text`},
	{`var k Builder; k.text = "k:public"`, `k.text = k.text + ":" + $`, `k.text`},
	{`k := "k:public"; add := func(part string) { k += ":" + part }`, `add($)`, `k`},
	{`k := "k:public"`, `extend(&k, $)`, `k`},
	{`k := Builder{text: "k:public"}`, `k = k.With($)`, `k.text`},
	{`k := &Parts{}`, `k.Add($)`, `"k:public" + join(k.list)`},
	{`k := new(Parts)`, `k = k.And($)`, `"k:public" + join(k.list)`},
	{`var k struct{ inner Builder }`, `k.inner.Add($)`, `"k:public" + k.inner.text`},
	{`var k Adder = &Builder{}`, `k.Add($)`, `"k:public" + k.Text()`},
	{`k := &Builder{}; add := k.Add`, `add($)`, `"k:public" + k.text`},
	{`k := ""`, `k = $ + ":" + k`, `"k:public:" + k`},
}

const keySinkHelpers = `
type Builder struct{ text string }
func (b *Builder) Add(part string) { b.text += ":" + part }
func (b Builder) With(part string) Builder { b.text += ":" + part; return b }
func (b *Builder) Text() string { return b.text }
type Adder interface{ Add(part string); Text() string }
type Parts struct{ list []string }
func (p *Parts) Add(part string) { p.list = append(p.list, part) }
func (p *Parts) And(part string) *Parts { p.Add(part); return p }
func extend(key *string, part string) { *key += ":" + part }
func join(parts []string) (text string) {
	for _, part := range parts {
		text += ":" + part
	}
	return text
}
func each(list []string, visit func(string)) {
	for _, v := range list {
		visit(v)
	}
}
func all(list []string) func(func(string) bool) {
	return func(yield func(string) bool) {
		for _, v := range list {
			if !yield(v) {
				return
			}
		}
	}
}
type Loader interface{ Load(inputs ...any) string }
`

// A keyStep puts all of an input, #, in a key. ADD(x) appends x.
type keyStep struct{ inputType, code string }

var keySteps = []keyStep{
	{"string", `ADD(#)`},
	{"string", `if # != "" { ADD(#) }`},
	{"string", `if # == "" { ADD("none") } else { ADD(#) }`},
	{"string", `switch # { case "": case "all": ADD("all"); default: ADD(#) }`},
	{"string", `func() { ADD(#) }()`},
	{"string", `for range 2 { ADD(#) }`},
	{"string", `if # == "" { goto after# }; ADD(#); after#: _ = 0`},
	{"any", `switch v := #.(type) { case string: ADD(v); case *string: ADD(*v) }`},
	{"*string", `if # != nil { ADD(*#) }`},
	{"bool", `if # { ADD("on") }`},
	{"[]string", `for _, v := range # { ADD(v) }`},
	{"[]string", `for i := 0; i < len(#); i++ { ADD(#[i]) }`},
	{"[]string", `for i := len(#) - 1; i >= 0; i-- { ADD(#[i]) }`},
	{"[]string", `for _, v := range # { if v == "" { continue }; ADD(v) }`},
	{"[]string", `for _, v := range # { ADD(v); if v == "" { break } }`},
	{"[]string", `if len(#) > 0 { for _, v := range # { ADD(v) } }`},
	{"[]string", `if # == nil { ADD("none") } else { for _, v := range # { ADD(v) } }`},
	{"[]string", `for rest := #; len(rest) > 0; rest = rest[1:] { ADD(rest[0]) }`},
	{"[]string", `each(#, func(v string) { ADD(v) })`},
	{"[]string", `for v := range all(#) { ADD(v) }`},
	{"[][]string", `for _, vs := range # { for _, v := range vs { ADD(v) } }`},
	{"[][]string", `for _, vs := range # { for _, v := range vs { ADD(v) }; ADD("end") }`},
	{"[][]string", `outer#: for _, vs := range # { for _, v := range vs { if v == "" { continue outer# }; ADD(v) } }`},
	{"map[string]string", `for name, v := range # { ADD(name); ADD(v) }`},
	{"map[string][]string", `for name, vs := range # { ADD(name); for _, v := range vs { ADD(v) } }`},
}

func (s keySink) step(step keyStep, input string) string {
	pieces := strings.Split(strings.ReplaceAll(step.code, "#", input), "ADD(")
	for i, piece := range pieces[1:] {
		text, rest, _ := strings.Cut(piece, ")")
		pieces[i+1] = strings.ReplaceAll(s.add, "$", text) + rest
	}
	return strings.Join(pieces, "") + "\n"
}

// However a key is built, keydeps reports the input that was left out of it, and no other.
func TestKeyDepsOnRandomKeys(t *testing.T) {
	const functions, inputs = 1500, 3
	random := rand.New(rand.NewPCG(1, 2))
	source, code, omitted := keySinkHelpers, map[string]string{}, map[string]string{}
	for n := range functions {
		name, sink := fmt.Sprint("Read", n), keySinks[random.IntN(len(keySinks))]
		leftOut, params, args, body := random.IntN(2*inputs), "", "", sink.declare+"\n"
		for i := range inputs {
			input, step := fmt.Sprint("in", i), keySteps[random.IntN(len(keySteps))]
			params, args = params+", "+input+" "+step.inputType, args+input+", "
			if i == leftOut {
				omitted[name] = input
			} else {
				body += sink.step(step, input)
			}
		}
		code[name] = fmt.Sprintf(`func %s(cache base.Cache, loader Loader%s) string {
			%skey := %s
			if hit, ok := cache.Get(key); ok { return hit }
			value := loader.Load(%s)
			cache.Set(key, value)
			return value
		}`, name, params, body, sink.finish, args)
		source += strings.ReplaceAll(code[name], "k:public", fmt.Sprint("k", n, ":public")) + "\n"
	}

	findings := analyseSource(t, source).Findings
	for name := range code {
		got := ""
		if i := slices.IndexFunc(findings, func(f report.Finding) bool { return f.Rule == report.KeyDeps && f.Function == name }); i >= 0 {
			got = findings[i].Message
		}
		want := omitted[name]
		namesItAlone := strings.Contains(got, "depends on "+want) && strings.Contains(got, "omits it;")
		if want == "" && got != "" || want != "" && !namesItAlone {
			t.Errorf("the key omits %q, and the finding is %q, in\n%s", want, got, code[name])
		}
	}
}
