package analyzer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/cachevet/cachevet/analyzer"
	"github.com/cachevet/cachevet/analyzer/report"
)

// The generated code imports nothing but this package, so that loading it costs next to nothing.
const hardBase = `package base

type Source interface {
	Title(id string) string
	Save(id, title string) error
	Flag(n int) bool
}

type Cache interface {
	Get(key string) (string, bool)
	Set(key, value string)
	Delete(key string)
}

type BoxCache interface {
	Get(key string) (any, bool)
	Set(key string, value any)
}

type Site struct {
	Source Source
	Cache  Cache
	Boxes  BoxCache
}
`

// readThrough is the planted fault: no generated key names a reader scope.
const readThrough = `
	if hit, ok := s.Cache.Get(key); ok {
		return hit
	}
	title := s.Source.Title(id)
	s.Cache.Set(key, title)
	return title
`

// A hardInput generates a module's packages, by name, from a size.
type hardInput struct {
	name     string
	size     int
	generate func(n int) map[string]string
	// pastLimit is set if the planted key passes a limit of the engine, and so is shown as unresolved.
	pastLimit bool
}

// repeat numbers n copies of a text: # is each copy's number, and @ the next one's.
func repeat(n int, text string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.NewReplacer("#", strconv.Itoa(i), "@", strconv.Itoa(i+1)).Replace(text))
	}
	return b.String()
}

// planted returns a package whose function Read runs body, which leaves a key, and then the planted fault.
func planted(declarations, body string) map[string]string {
	return map[string]string{"app": declarations + "\nfunc Read(s *base.Site, id string, n int) string {\n" + body + readThrough + "}\n"}
}

const plantedKey = "key := \"planted:\" + id\n"

// manyOperations is a long function that stays within the limit on the operations of one trace.
func manyOperations(name, statement string) hardInput {
	in := longFunction(name, "", statement, "")
	in.size = 1500
	return in
}

// longFunction repeats a statement, between before and after, to make a function of about that many lines.
func longFunction(name, before, statement, after string) hardInput {
	return hardInput{name: name, size: 50_000, generate: func(lines int) map[string]string {
		return planted("", plantedKey+before+"\n"+repeat(lines/(strings.Count(statement, "\n")+1), statement+"\n")+after+"\n")
	}}
}

func feature(name, declarations, body string) hardInput {
	return hardInput{name: name, generate: func(int) map[string]string { return planted(declarations, body) }}
}

func (in hardInput) unresolved() hardInput {
	in.pastLimit = true
	return in
}

var hardInputs = []hardInput{
	feature("generics", `
		type Text interface{ ~string | ~[]byte }
		type Pair[A, B any] struct{ First A; Second B }
		func (p Pair[A, B]) Swap() Pair[B, A] { return Pair[B, A]{p.Second, p.First} }
		func join[A, B Text](p Pair[A, B]) string { return string(p.First) + string(p.Second) }
		func apply[T, R any](v T, f func(T) R) R { return f(v) }
		func first[S ~[]E, E any](s S) E { return s[0] }
		func deref[T any, P interface{ *T }](p P) T { return *p }`,
		`key := apply(Pair[string, []byte]{first([]string{deref(&id)}), []byte("planted:")}.Swap(), join)`),
	feature("range-over-func", `
		func once(v string) func(func(int, string) bool) { return func(yield func(int, string) bool) { yield(0, v) } }
		func Warm(s *base.Site, id string) string {
		outer:
			for _, id := range once(id) {
				defer s.Source.Flag(0)
				for i, id := range once(id) {
					if i > 0 { continue outer }
					`+plantedKey+readThrough+`
				}
			}
			return ""
		}`, `key := "other:public:" + id`),
	feature("aliases", `
		type ID = string
		type Keyer[T ~string] = func(T) string
		type Parts = struct{ Prefix, ID ID }
		type Ref = *Parts
		func spell(p Ref) ID { return p.Prefix + p.ID }`,
		`var keyer Keyer[ID] = func(id ID) string { return spell(&Parts{"planted:", id}) }
		key := keyer(id)`),
	feature("recursive-types", `
		type Node struct{ *Node; ID string; Children []Node; ByName map[string]*Node; Next func() Node }
		type Tree[T any] struct{ Left, Right *Tree[T]; Value T }
		type Pointer *Pointer
		type List []List
		type Map map[string]Map
		type Func func(Func) Func
		type Channel chan Channel
		type Chain interface{ Next() Chain }
		var nodeCache = map[string]*Node{}
		var mapCache = Map{}
		func Odd(p Pointer, l List, f Func, c Channel, ch Chain, id string) (Pointer, List, Func, Channel, Chain, Map) {
			*p, l[0], mapCache[id] = p, l, mapCache
			return **p, l[0][0], f(f)(f), <-<-c, ch.Next().Next(), mapCache[id][id]
		}`,
		`node := &Node{ID: id}
		node.Node, node.ByName, nodeCache[id] = node, map[string]*Node{id: node}, node
		tree := &Tree[*Node]{Value: node}
		tree.Left, tree.Right = tree, tree
		key := "planted:" + tree.Left.Right.Value.Node.ID`),
	feature("pointers-to-own-fields", `
		type Ring struct{ Head struct{ Next any }; Slots [2]any }
		func NewRing(s *base.Site) *Ring {
			r := &Ring{}
			r.Head.Next, r.Slots[0] = &r.Head, &r.Slots[0]
			s.Boxes.Set("ring", r)
			return r
		}`, plantedKey),
	feature("mutually-recursive-helpers", `
		func even(id string, n int) string { if n == 0 { return id }; return odd(id, n-1) + ":e" }
		func odd(id string, n int) string { if n == 0 { return id }; return even(id, n-1) + ":o" }`,
		`key := "planted:" + even(id, n)`).unresolved(),
	feature("closures-that-call-themselves", `
		type Step func(Step, string) string
		func twice(step Step, id string) string { return step(step, id) + step(step, id) + step(step, id) }`,
		`var walk func(int) int
		walk = func(n int) int { return walk(n-1) + walk(n-2) }
		s.Source.Flag(walk(n) + len(twice(twice, id)))
		`+plantedKey),

	longFunction("straight-line", "", "n = n*3 + #", "s.Source.Flag(n)"),
	longFunction("ifs", "", "if s.Source.Flag(#) {\nn += #\n}", "s.Source.Flag(n)"),
	longFunction("early-returns", "", "if n == # {\nreturn \"#\"\n}", ""),
	longFunction("switch", "m := 0\nswitch n {", "case #:\nm = n + #", "}\ns.Source.Flag(m)"),
	{name: "key-from-a-loop", size: 50_000, generate: func(lines int) map[string]string {
		return planted("func Warm(s *base.Site, id string, n int) string {\n"+repeat(lines, "n += #\n")+
			"for page := 0; page < n; page++ {\nif s.Source.Flag(page) {\ncontinue\n}\nkey := \"planted:\" + string(rune(page))"+readThrough+"}\nreturn id\n}\n", `key := "other:public:" + id`)
	}},
	{name: "function-in-a-variable", size: 50_000, generate: func(lines int) map[string]string {
		return map[string]string{"app": "var Readers = []func(*base.Site, string, int) string{func(s *base.Site, id string, n int) string {\n" +
			plantedKey + repeat(lines/3, "if m := n + #; s.Source.Flag(m) {\nn += m\n}\n") + readThrough + "}}\n"}
	}},
	longFunction("loops", "", "for i := range # {\nn += i\n}", "s.Source.Flag(n)"),
	longFunction("field-writes", "v := &struct{ A, B int }{}", "if s.Source.Flag(v.B) {\nv.A = #\n}", "s.Source.Flag(v.A)"),
	longFunction("appends", "var list []string", "list = append(list, s.Source.Title(\"#\"))", "s.Source.Flag(len(list))"),
	manyOperations("cache-calls-on-one-key", "if _, ok := s.Cache.Get(key); !ok {\ns.Cache.Set(key, s.Source.Title(id))\n}"),
	manyOperations("cache-calls-on-many-keys",
		"if _, ok := s.Cache.Get(\"k#:public:\" + id); !ok {\ns.Cache.Set(\"k#:public:\"+id, s.Source.Title(id))\n}"),
	manyOperations("writes-and-evictions", "s.Source.Save(id, \"#\")\ns.Cache.Delete(\"k#:public:\" + id)"),
	manyOperations("evictions-of-one-key", "s.Cache.Delete(key)"),
	manyOperations("reads-among-writes", "if hit, ok := s.Boxes.Get(\"k#:public:\" + id); ok {\ns.Source.Save(id, hit.(string))\n} else {\n"+
		"s.Boxes.Set(\"k#:public:\"+id, s.Source.Title(id))\n}"),

	{name: "many-functions", size: 3000, generate: func(n int) map[string]string {
		return planted(repeat(n, "func Read#(s *base.Site, id string) string {\nkey := \"k#:public:\" + id"+readThrough+"}\n"+
			"func Write#(s *base.Site, id string) {\ns.Source.Save(id, id)\ns.Cache.Delete(\"public:k#:\" + id)\n}\n"), plantedKey)
	}},
	{name: "nested-closures-that-double", size: 40, generate: func(n int) map[string]string {
		return planted("", plantedKey+repeat(n, "f := func() {\n")+"s.Cache.Delete(key)\n"+repeat(n, "}\nf()\nf()\n"))
	}},
	{name: "objects-that-all-point-to-each-other", size: 40, generate: func(n int) map[string]string {
		return planted("type Peer struct{"+repeat(n, "P# *Peer;")+"}",
			repeat(n, "p# := new(Peer)\n")+"all := Peer{"+repeat(n, "p#,")+"}\n"+repeat(n, "*p# = all\n")+"s.Boxes.Set(\"peers\", p0)\n"+plantedKey)
	}},
	{name: "key-of-many-parts", size: 5000, pastLimit: true, generate: func(n int) map[string]string {
		return planted("", plantedKey+repeat(n/2, "key += \":\" + id\n"))
	}},
	{name: "key-in-one-expression", size: 5000, pastLimit: true, generate: func(n int) map[string]string {
		return planted("", `key := "planted"`+repeat(n/2, ` + ":" + id`))
	}},
	{name: "branches-that-extend-the-key", size: 40, generate: func(n int) map[string]string {
		return planted("", plantedKey+repeat(n, "if n > # {\nkey += \":f#\"\n}\n"))
	}},
	{name: "branches-that-respell-the-key", size: 40, generate: func(n int) map[string]string {
		return planted("", plantedKey+repeat(n, "if n&# > 0 {\nkey += \":on\"\n} else {\nkey += \":off\"\n}\n"))
	}},
	{name: "helpers-that-double-the-key", size: 200, pastLimit: true, generate: func(n int) map[string]string {
		return planted("func key0(id string) string { return id }\n"+repeat(n, "func key@(id string) string { return key#(id) + key#(id) }\n"),
			fmt.Sprintf(`key := "planted:" + key%d(id)`, n))
	}},
	{name: "callers-that-double", size: 200, generate: func(n int) map[string]string {
		return planted("func read0(s *base.Site, id string) string {\n"+plantedKey+readThrough+"}\n"+
			repeat(n, "func read@(s *base.Site, id string) string { return read#(s, id) + read#(s, id) }\n"), `key := "other:public:" + id`)
	}},
	{name: "wrapper-layers", size: 200, generate: func(n int) map[string]string {
		return map[string]string{"app": "type Layer0 = base.Cache\n" + repeat(n, layer("Layer@", "Layer#")) + readerOf(fmt.Sprint("Layer", n))}
	}},
	{name: "wrapper-packages", size: 40, generate: func(n int) map[string]string {
		imports := func(i int) string { return fmt.Sprintf("import below \"example.com/hard/p%d\"\n", i) }
		sources := map[string]string{"p0": "type Layer = base.Cache\n", "app": imports(n) + readerOf("below.Layer")}
		for i := range n {
			sources[fmt.Sprint("p", i+1)] = imports(i) + layer("Layer", "below.Layer")
		}
		return sources
	}},
}

func layer(name, below string) string {
	return fmt.Sprintf(`
type %[1]s struct{ next *%[2]s }
func (l %[1]s) Get(key string) (string, bool) { return (*l.next).Get(key) }
func (l %[1]s) Set(key, value string) { (*l.next).Set(key, value) }
`, name, below)
}

func readerOf(layer string) string {
	return "type Site struct{ Source base.Source; Cache " + layer + " }\nfunc Read(s *Site, id string) string {\n" + plantedKey + readThrough + "}\n"
}

func (in hardInput) load(tb testing.TB, size int) []*packages.Package {
	tb.Helper()
	files := map[string]string{"go.mod": "module example.com/hard\n\ngo 1.26\n", "base/base.go": hardBase}
	for name, source := range in.generate(size) {
		if strings.Contains(source, "base.") {
			source = "import \"example.com/hard/base\"\n" + source
		}
		files[name+"/"+name+".go"] = "package " + name + "\n" + source
	}
	dir := tb.ArtifactDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			tb.Fatal(err)
		}
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax | packages.NeedModule, Dir: dir}, "./app")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		tb.Fatal("the generated module does not load:", err)
	}
	return loaded
}

func analyse(tb testing.TB, loaded []*packages.Package) *analyzer.Result {
	tb.Helper()
	graph, err := checker.Analyze([]*analysis.Analyzer{analyzer.New(analyzer.Config{})}, loaded, nil)
	if err != nil {
		tb.Fatal(err)
	}
	if err := graph.Roots[0].Err; err != nil {
		tb.Fatal(err)
	}
	return graph.Roots[0].Result.(*analyzer.Result)
}

func analyseSource(tb testing.TB, source string) *analyzer.Result {
	tb.Helper()
	program := hardInput{generate: func(int) map[string]string { return map[string]string{"app": source} }}
	return analyse(tb, program.load(tb, 0))
}

func TestHardInput(t *testing.T) {
	for _, in := range hardInputs {
		t.Run(in.name, func(t *testing.T) {
			t.Parallel()
			result := analyse(t, in.load(t, in.size))
			reported := slices.ContainsFunc(result.Findings, func(f report.Finding) bool {
				return f.Rule == report.KeyScope && strings.HasPrefix(f.Key, "planted:")
			})
			unresolved := slices.ContainsFunc(result.Families, func(f report.Family) bool { return f.Unresolved != "" })
			if reported == in.pastLimit || unresolved != in.pastLimit {
				t.Errorf("reported = %t and unresolved = %t, but pastLimit = %t\nfirst findings: %+v", reported, unresolved, in.pastLimit,
					result.Findings[:min(3, len(result.Findings))])
			}
		})
	}
}

func TestAFunctionPastTheLimitOnOperationsIsAGap(t *testing.T) {
	result := analyse(t, manyOperations("", "s.Cache.Delete(key)").load(t, 4000))
	if !slices.ContainsFunc(result.Gaps, func(gap report.Gap) bool { return strings.Contains(gap.Reason, "3000 operations") }) {
		t.Errorf("gaps = %+v", result.Gaps)
	}
}

// BenchmarkHardInput shows how time and allocation grow from a tenth of each size to all of it.
func BenchmarkHardInput(b *testing.B) {
	for _, in := range hardInputs {
		if in.size == 0 {
			continue
		}
		for _, size := range []int{in.size / 10, in.size} {
			b.Run(fmt.Sprint(in.name, "/", size), func(b *testing.B) {
				loaded := in.load(b, size)
				b.ReportAllocs()
				for b.Loop() {
					analyse(b, loaded)
				}
			})
		}
	}
}
