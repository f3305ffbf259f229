package analyzer_test

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/token"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/cachevet/cachevet/analyzer/report"
)

// In the code of this file, @Name is an exported name that may lie in another package, and # is a layer's number.

// A portMethod is one that every layer of a stack has.
type portMethod struct{ name, params, args, results string }

var (
	storePort = []portMethod{
		{"Get", "key string", "key", "(@Card, bool)"},
		{"Set", "key string, card @Card", "key, card", ""},
		{"Delete", "key string", "key", ""},
	}
	sourcePort = []portMethod{
		{"Find", "id, format string", "id, format", "(@Article, error)"},
		{"Version", "id string", "id", "int"},
		{"Update", "id, title string", "id, title", "error"},
	}
	servicePort = []portMethod{
		{"Show", "id, format string", "id, format", "(@Card, error)"},
		{"Rename", "id, title string", "id, title", "error"},
	}
)

// Each declares Cache and NewCache.
var bottomStores = []string{`
type Cache struct{ entries sync.Map }
func NewCache() *Cache { return &Cache{} }
func (c *Cache) Get(key string) (@Card, bool) {
	hit, ok := c.entries.Load(key)
	if !ok { return @Card{}, false }
	return hit.(@Card), true
}
func (c *Cache) Set(key string, card @Card) { c.entries.Store(key, card) }
func (c *Cache) Delete(key string) { c.entries.Delete(key) }
`, `
type Cache struct{ lock sync.Mutex; entries map[string]@Card }
func NewCache() *Cache { return &Cache{entries: map[string]@Card{}} }
func (c *Cache) Get(key string) (@Card, bool) { c.lock.Lock(); defer c.lock.Unlock(); hit, ok := c.entries[key]; return hit, ok }
func (c *Cache) Set(key string, card @Card) { c.lock.Lock(); defer c.lock.Unlock(); c.entries[key] = card }
func (c *Cache) Delete(key string) { c.lock.Lock(); defer c.lock.Unlock(); delete(c.entries, key) }
`, `
type Table[K comparable, V any] struct{ entries map[K]V }
func (t *Table[K, V]) Get(key K) (V, bool) { hit, ok := t.entries[key]; return hit, ok }
func (t *Table[K, V]) Set(key K, value V) { t.entries[key] = value }
func (t *Table[K, V]) Delete(key K) { delete(t.entries, key) }
type Cache = Table[string, @Card]
func NewCache() *Cache { return &Cache{entries: map[string]@Card{}} }
`}

const bottomSource = `
type Repository struct{ db *sql.DB }
func NewRepository(db *sql.DB) *Repository { return &Repository{db: db} }
func (r *Repository) Find(id, format string) (@Article, error) {
	var a @Article
	err := r.db.QueryRow("SELECT title, summary, editor_note, version FROM articles WHERE id = ? AND format = ?", id, format).
		Scan(&a.Title, &a.Summary, &a.EditorNote, &a.COUNTER)
	return a, err
}
func (r *Repository) Version(id string) (n int) {
	_ = r.db.QueryRow("SELECT version FROM articles WHERE id = ?", id).Scan(&n)
	return n
}
func (r *Repository) Update(id, title string) error {
	_, err := r.db.Exec("UPDATE articles SET title = ?, version = version + 1 WHERE id = ?", title, id)
	return err
}
`

const bottomService = `
type Service struct{ cache STORE; articles SOURCE }
func NewService(cache STORE, articles SOURCE) *Service { return &Service{cache: cache, articles: articles} }
func cardKey(id, format string) string { return KEY }
func (s *Service) Show(id, format string) (@Card, error) {
	key := cardKey(id, format)
	if hit, ok := s.cache.Get(key); ok CHECK { return hit, nil }
	article, err := s.articles.Find(id, format)
	if err != nil { return @Card{}, err }
	card := @Card{Title: article.Title, Text: article.FIELD, COUNTER: article.COUNTER}
	s.cache.Set(key, card)
	return card, nil
}
func (s *Service) Rename(id, title string) error {
	if err := s.articles.Update(id, title); err != nil { return err }
	EVICT
	return nil
}
`

const generatedMain = `
func main() {
	db, _ := sql.Open("driver", "")
	service := SERVICE
	http.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		if card, err := service.Show(r.FormValue("id"), r.FormValue("format")); err == nil { fmt.Fprint(w, card) }
	})
	http.HandleFunc("POST /", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, service.Rename(r.FormValue("id"), r.FormValue("title")))
	})
}
`

// Each declares Layer# and NewLayer#, which hand every call on to a BELOW. Text between [[ and ]] is repeated for each
// method.
var architectureLayers = map[string]string{
	"wrapper": `
type Layer# struct{ next BELOW }
func NewLayer#(next BELOW) *Layer# { return &Layer#{next: next} }
[[func (l *Layer#) METHOD(PARAMS) RESULTS { RETURN l.next.METHOD(ARGS) }]]`,
	"port": `
type Layer# struct{ next Port# }
func NewLayer#(next Port#) *Layer# { l := new(Layer#); l.next = next; return l }
[[func (l *Layer#) METHOD(PARAMS) RESULTS { RETURN l.next.METHOD(ARGS) }]]`,
	"decorator": `
type Layer# struct{ next Port#; calls atomic.Int64 }
func NewLayer#(next Port#) *Layer# { return &Layer#{next: next} }
[[func (l *Layer#) METHOD(PARAMS) RESULTS { l.calls.Add(1); defer log.Print("done"); RETURN l.next.METHOD(ARGS) }]]`,
	"embedding": `
type Layer# struct{ Port# }
func NewLayer#(next Port#) *Layer# { return &Layer#{next} }`,
	"generic": `
type Generic#[T Port#] struct{ next T }
type Layer# = Generic#[BELOW]
func NewLayer#[T Port#](next T) *Generic#[T] { return &Generic#[T]{next: next} }
[[func (l *Generic#[T]) METHOD(PARAMS) RESULTS { RETURN l.next.METHOD(ARGS) }]]`,
	"function fields": `
type Layer# struct{ [[onMETHOD func(PARAMS) RESULTS]] }
func NewLayer#(next Port#) *Layer# { return &Layer#{ [[onMETHOD: next.METHOD,]] } }
[[func (l *Layer#) METHOD(PARAMS) RESULTS { RETURN l.onMETHOD(ARGS) }]]`,
	"closures": `
type Layer# struct{ [[onMETHOD func(PARAMS) RESULTS]] }
func NewLayer#(next BELOW) *Layer# {
	l := &Layer#{}
	[[l.onMETHOD = func(PARAMS) RESULTS { RETURN next.METHOD(ARGS) }]]
	return l
}
[[func (l *Layer#) METHOD(PARAMS) RESULTS { RETURN l.onMETHOD(ARGS) }]]`,
	"middleware": `
[[type METHODFunc# func(PARAMS) RESULTS]]
[[func logMETHOD#(next METHODFunc#) METHODFunc# { return func(PARAMS) RESULTS { log.Print("call"); RETURN next(ARGS) } }]]
type Layer# struct{ [[onMETHOD METHODFunc#]] }
func NewLayer#(next Port#) *Layer# { return &Layer#{ [[onMETHOD: logMETHOD#(next.METHOD),]] } }
[[func (l *Layer#) METHOD(PARAMS) RESULTS { RETURN l.onMETHOD(ARGS) }]]`,
	"options": `
type Layer# struct{ next Port# }
func with#(next Port#) func(*Layer#) { return func(l *Layer#) { l.next = next } }
func build#(options ...func(*Layer#)) *Layer# { l := &Layer#{}; for _, option := range options { option(l) }; return l }
func NewLayer#(next Port#) *Layer# { return build#(with#(next)) }
[[func (l *Layer#) METHOD(PARAMS) RESULTS { RETURN l.next.METHOD(ARGS) }]]`,
	"global": `
var shared# Port#
type Layer# struct{}
func NewLayer#(next Port#) *Layer# { shared# = next; return &Layer#{} }
[[func (*Layer#) METHOD(PARAMS) RESULTS { RETURN shared#.METHOD(ARGS) }]]`,
}

const layerPort = "\ntype Port# interface{ [[METHOD(PARAMS) RESULTS]] }\n"

var (
	perMethod     = regexp.MustCompile(`\[\[.*?\]\]`)
	exportedName  = regexp.MustCompile(`@\w+`)
	declaredName  = regexp.MustCompile(`(?m)^(?:type|func) ([A-Z]\w*)`)
	standardPaths = map[string]string{"atomic": "sync/atomic", "fmt": "fmt", "http": "net/http", "log": "log", "sql": "database/sql", "sync": "sync"}
)

// An architecture is a program under construction. The seed decides all of it but its fault.
type architecture struct {
	random   *rand.Rand
	packages []generatedPackage
	homes    map[string]string
	layers   []string
}

// declare adds code to the latest package, or to a new one of that name.
func (a *architecture) declare(name, code string) {
	if len(a.packages) == 0 || name == "main" || a.random.IntN(3) > 0 {
		a.packages = append(a.packages, generatedPackage{name: name})
	}
	p := &a.packages[len(a.packages)-1]
	for _, match := range declaredName.FindAllStringSubmatch(code, -1) {
		a.homes[match[1]] = p.name
	}
	p.source += exportedName.ReplaceAllStringFunc(code, func(name string) string {
		if home := a.homes[name[1:]]; home != p.name {
			return home + "." + name[1:]
		}
		return name[1:]
	})
}

// stack puts layers on a type, and returns the top one's type and the expression that makes it.
func (a *architecture) stack(role string, port []portMethod, below, made string) (string, string) {
	kinds := slices.Sorted(maps.Keys(architectureLayers))
	for range a.random.IntN(4) {
		kind, n := kinds[a.random.IntN(len(kinds))], strconv.Itoa(len(a.layers))
		code := perMethod.ReplaceAllStringFunc(layerPort+architectureLayers[kind], func(text string) (all string) {
			for _, m := range port {
				keyword := "return"
				if m.results == "" {
					keyword = ""
				}
				all += strings.NewReplacer("METHOD", m.name, "PARAMS", m.params, "ARGS", m.args, "RESULTS", m.results, "RETURN", keyword).
					Replace(text[2:len(text)-2]) + "\n"
			}
			return all
		})
		a.declare("layer"+n, strings.NewReplacer("#", n, "BELOW", below).Replace(code))
		a.layers, below, made = append(a.layers, role+" "+kind), "*@Layer"+n, "@NewLayer"+n+"("+made+")"
	}
	return below, made
}

// A plantedFault replaces one piece of the compliant program.
type plantedFault struct {
	rule         report.Rule
	level        report.Level
	piece, wrong string
	// versioned is set if hits are checked against a version. Otherwise only evictions keep them current.
	versioned bool
}

var plantedFaults = []plantedFault{
	{report.KeyScope, report.Contract, "KEY", `"article:" + id + ":" + format`, true},
	{report.Projection, report.Contract, "FIELD", "EditorNote", true},
	{report.VersionCheck, report.Contract, "CHECK", "", true},
	{report.KeyDeps, report.Defect, "KEY", `"article:public:" + id`, false},
	{report.Invalidation, report.Defect, "EVICT", "", false},
}

func newArchitecture(seed uint64, fault plantedFault, planted bool) *architecture {
	pieces := map[string]string{
		"KEY": `"article:public:" + id + ":" + format`, "FIELD": "Summary", "COUNTER": "Edits", "CHECK": "",
		"EVICT": `for _, format := range []string{"html", "text"} { s.cache.Delete(cardKey(id, format)) }`,
	}
	if fault.versioned {
		pieces["COUNTER"], pieces["CHECK"] = "Version", "&& hit.Version == s.articles.Version(id)"
	}
	if planted {
		pieces[fault.piece] = fault.wrong
	}
	fill := func(code string) string {
		for piece, text := range pieces {
			code = strings.ReplaceAll(code, piece, text)
		}
		return code
	}

	a := &architecture{random: rand.New(rand.NewPCG(seed, 12)), homes: map[string]string{}}
	a.declare("model", fill("type Article struct{ Title, Summary, EditorNote string; COUNTER int }\ntype Card struct{ Title, Text string; COUNTER int }\n"))
	a.declare("memory", bottomStores[a.random.IntN(len(bottomStores))])
	store, newStore := a.stack("store", storePort, "*@Cache", "@NewCache()")
	a.declare("repository", fill(bottomSource))
	source, newSource := a.stack("source", sourcePort, "*@Repository", "@NewRepository(db)")
	pieces["STORE"], pieces["SOURCE"] = store, source
	a.declare("site", fill(bottomService))
	_, pieces["SERVICE"] = a.stack("service", servicePort, "*@Service", "@NewService("+newStore+", "+newSource+")")
	a.declare("main", fill(generatedMain))

	paths := maps.Clone(standardPaths)
	for i, p := range a.packages {
		header := "package " + p.name + "\n"
		for _, name := range slices.Sorted(maps.Keys(paths)) {
			if strings.Contains(p.source, name+".") {
				header += "import " + strconv.Quote(paths[name]) + "\n"
			}
		}
		a.packages[i].source, paths[p.name] = header+p.source, generatedModule+"/"+p.name
	}
	return a
}

// withoutMeaning rewrites the passes' syntax. Of the program's own names it keeps those of secrets and versions; its scope is a literal.
func withoutMeaning(tb testing.TB, passes []*analysis.Pass) (program []generatedPackage) {
	tb.Helper()
	names := map[string]string{"_": "_", "main": "main", "EditorNote": "EditorNote", "Version": "Version"}
	rename := func(name string) string {
		if names[name] == "" {
			if names[name] = fmt.Sprint("x", len(names)); token.IsExported(name) {
				names[name] = strings.ToUpper(names[name])
			}
		}
		return names[name]
	}
	for _, pass := range passes {
		for n := range ast.Preorder(pass.Files[0]) {
			switch n := n.(type) {
			case *ast.Ident:
				o := pass.TypesInfo.ObjectOf(n)
				if o == nil || o.Pkg() != nil && strings.HasPrefix(o.Pkg().Path(), generatedModule) && standardPaths[n.Name] == "" {
					n.Name = rename(n.Name)
				}
			case *ast.BasicLit:
				if name, ok := strings.CutPrefix(strings.Trim(n.Value, `"`), generatedModule+"/"); ok {
					n.Value = strconv.Quote(generatedModule + "/" + rename(name))
				}
				n.Value = strings.NewReplacer("articles", "qqq", "article", "zzz").Replace(n.Value)
			}
		}
		var source strings.Builder
		if err := format.Node(&source, pass.Fset, pass.Files[0]); err != nil {
			tb.Fatal(err)
		}
		program = append(program, generatedPackage{pass.Files[0].Name.Name, source.String()})
	}
	return program
}

// Neither the layers around a cache nor the names in them change what is found.
func TestRulesOnRandomArchitectures(t *testing.T) {
	const seeds = 40
	checker := newTypeChecker()
	for seed := range uint64(seeds) {
		for _, fault := range plantedFaults {
			t.Run(fmt.Sprint(seed, "/", fault.rule), func(t *testing.T) {
				for _, planted := range []bool{true, false} {
					a := newArchitecture(seed, fault, planted)
					expect := func(program []generatedPackage, names string) []*analysis.Pass {
						passes := checker.check(t, program)
						result := linkPasses(t, passes)
						found := result.Findings
						isRight := len(found) == 0
						if planted {
							isRight = len(found) == 1 && found[0].Rule == fault.rule && found[0].Level == fault.level
						}
						// Silence proves nothing unless the cache was seen.
						isSeen := len(result.Families) == 1 && result.Families[0].NotCache == "" && len(result.Families[0].Tables) == 1
						if !isRight || !isSeen {
							t.Fatalf("planted = %t, %s names, layers %q\nfindings: %+v\nfamilies: %+v\n%s", planted, names, a.layers, found, result.Families, program)
						}
						return passes
					}
					expect(withoutMeaning(t, expect(a.packages, "plain")), "meaningless")
				}
			})
		}
	}
}
