package catalog

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/cachevet/cachevet/analyzer/internal/ir"
)

// notImported are the packages of stores and databases that testdata/libraries has in no version.
var notImported = set(`gopkg.in/redis github.com/garyburd/redigo/redis github.com/hashicorp/golang-lru/arc
	github.com/ReneKroon/ttlcache github.com/mailgun/groupcache k8s.io/utils/lru github.com/creativecreature/sturdyc
	github.com/karlseguin/ccache github.com/eko/gocache/lib/cache github.com/eko/gocache/cache
	github.com/eko/gocache/lib/marshaler github.com/eko/gocache/marshaler github.com/dtm-labs/rockscache
	github.com/mgtv-tech/jetcache-go codeberg.org/gruf/go-structr github.com/jinzhu/gorm github.com/go-xorm/xorm
	github.com/cloudwego/hertz/pkg/app github.com/gogf/gf/net/ghttp`)

// inOtherVersions are the methods that only versions or forks outside testdata/libraries have.
var inOtherVersions = map[string]string{
	"bigcache":   "GetWithInfo",
	"groupcache": "Set Remove",
	"otter":      "Get Has Set SetIfAbsent Delete Clear DeleteByFunc",
	"ttlcache":   "SetWithTTL Remove Purge",
}

// modules has each version of a package under its path without one.
type modules map[string][]*types.Package

func TestTablesMatchTheRealModules(t *testing.T) {
	m := loadModules(t)
	t.Run("stores", m.checkStores)
	t.Run("databases", m.checkDatabases)
	t.Run("functions", m.checkIntrinsics)
	t.Run("requests", func(t *testing.T) {
		for path, name := range requestTypes {
			if m.has(t, path) && m[path][0].Scope().Lookup(name) == nil {
				t.Errorf("%s has no type %s", path, name)
			}
		}
	})
}

func loadModules(t *testing.T) modules {
	patterns := []string{"./...", "github.com/golang/groupcache/lru", "github.com/bytedance/sonic", "encoding/json/v2"}
	for fn := range intrinsics {
		if host, _, _ := strings.Cut(fn.pkg, "/"); !strings.Contains(host, ".") && !slices.Contains(patterns, fn.pkg) {
			patterns = append(patterns, fn.pkg)
		}
	}
	loaded, err := packages.Load(&packages.Config{
		Mode: packages.LoadAllSyntax, Dir: "../../../testdata/libraries", Env: append(os.Environ(), "GOEXPERIMENT=jsonv2"), ParseFile: parseDeclarations,
	}, patterns...)
	if err != nil {
		t.Fatal(err)
	}
	m := modules{}
	for pkg := range packages.Postorder(loaded) {
		if len(pkg.Syntax) > 0 {
			m[ir.Unversioned(pkg.PkgPath)] = append(m[ir.Unversioned(pkg.PkgPath)], pkg.Types)
		}
	}
	return m
}

// parseDeclarations drops the bodies, which take most of the time. The errors that this causes do not touch signatures.
func parseDeclarations(fset *token.FileSet, name string, source []byte) (*ast.File, error) {
	file, err := parser.ParseFile(fset, name, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			fn.Body = nil
		}
	}
	return file, nil
}

// has reports whether any of the packages is loaded, and fails for one that should be.
func (m modules) has(t *testing.T, paths string) (found bool) {
	for path := range strings.FieldsSeq(paths) {
		found = found || m[path] != nil
		if (m[path] == nil) != notImported[path] {
			t.Errorf("%s: loaded is %t, and so is its place in notImported", path, m[path] != nil)
		}
	}
	return found
}

// find returns the functions of that name that the types have; "-" stands for a package's own.
func (m modules) find(paths, owners, name string) []*types.Func {
	var found []*types.Func
	for path := range strings.FieldsSeq(paths) {
		for _, pkg := range m[path] {
			for owner := range strings.FieldsSeq(owners) {
				var object types.Object
				if owner == "-" {
					object = pkg.Scope().Lookup(name)
				} else if named := pkg.Scope().Lookup(owner); named != nil {
					object, _, _ = types.LookupFieldOrMethod(named.Type(), true, pkg, name)
				}
				if fn, ok := object.(*types.Func); ok {
					found = append(found, fn)
				}
			}
		}
	}
	return found
}

// nameOf goes by the type that declares a method, as the engine does.
func nameOf(fn *types.Func) name {
	n := name{pkg: ir.Unversioned(fn.Pkg().Path()), method: fn.Name()}
	if receiver := fn.Signature().Recv(); receiver != nil {
		t := receiver.Type()
		if pointer, ok := t.(*types.Pointer); ok {
			t = pointer.Elem()
		}
		if named, ok := types.Unalias(t).(*types.Named); ok {
			n.owner = named.Obj().Name()
		}
	}
	return n
}

func (m modules) checkStores(t *testing.T) {
	for _, c := range clients {
		if !m.has(t, c.packages) {
			continue
		}
		for _, r := range c.rows {
			for method := range strings.FieldsSeq(r.methods) {
				found := m.find(c.packages, c.types, method)
				if len(found) == 0 && !set(inOtherVersions[c.library.Name])[method] {
					t.Errorf("%s: none of %q has %s", c.library.Name, c.types, method)
				}
				for _, fn := range found {
					checkArguments(t, fn)
				}
			}
		}
	}
}

func checkArguments(t *testing.T, fn *types.Func) {
	call := storeCalls[nameOf(fn)]
	if call == nil {
		t.Errorf("no row has the type that declares %s", fn.FullName())
		return
	}
	params := slices.DeleteFunc(slices.Collect(fn.Signature().Params().Variables()), func(param *types.Var) bool {
		return types.Unalias(param.Type()).String() == "context.Context"
	})
	for _, argument := range call.Arguments {
		if argument.Position >= len(params) {
			t.Errorf("%s has no argument %d", fn.FullName(), argument.Position)
			continue
		}
		var param types.Object = params[argument.Position]
		if argument.Field != "" {
			param, _, _ = types.LookupFieldOrMethod(param.Type(), true, fn.Pkg(), argument.Field)
			if param == nil {
				param = fn.Pkg().Scope().Lookup(argument.Field) // a functional option
			}
		}
		if param == nil || argument.Role != Ignored && !parameterNames[argument.Role][strings.ToLower(param.Name())] {
			t.Errorf("%s: %v does not fit %+v", fn.FullName(), param, argument)
		}
	}
}

// parameterNames are what the libraries call the parameters of each role.
var parameterNames = map[Role]map[string]bool{
	Store:    set("c client"),
	Key:      set("key keys k pattern match"),
	Subkey:   set("field fields member members path value values"),
	Value:    set("value values val v x entry members"),
	Into:     set("value val v dest"),
	Loader:   set("do f fn fetch loader bulkloader mappingfunc fetchfn indexquery"),
	Filler:   set("query"),
	Writer:   set("exec"),
	Pairs:    set("values kvs records data fieldsandvalues"),
	Fields:   set("values fieldsandvalues"),
	Command:  set("args cmd commandname"),
	Built:    set("cmd multi"),
	Seconds:  set("seconds expiration expireseconds"),
	Lifetime: set("ttl"),
}

// methodsOf returns the names of the functions and of all types' methods in the packages.
func (m modules) methodsOf(paths ...string) map[string]bool {
	names := map[string]bool{}
	for _, path := range paths {
		for _, pkg := range m[path] {
			for _, name := range pkg.Scope().Names() {
				object := pkg.Scope().Lookup(name)
				if _, ok := object.(*types.Func); ok {
					names[name] = true
				}
				for _, t := range []types.Type{object.Type(), types.NewPointer(object.Type())} {
					for method := range types.NewMethodSet(t).Methods() {
						names[method.Obj().Name()] = true
					}
				}
			}
		}
	}
	return names
}

func (m modules) checkDatabases(t *testing.T) {
	for path, db := range databases {
		if !m.has(t, path) {
			continue
		}
		declared := m.methodsOf(path)
		for method := range db.terminals {
			if !declared[method] {
				t.Errorf("%s has no %s", db.Name, method)
			}
		}
	}
	declared := m.methodsOf(append(slices.Collect(maps.Keys(databases)), "database/sql", "github.com/jmoiron/sqlx", "github.com/jackc/pgx", goZeroStores+"sqlx")...)
	declared["Tx"] = true // only the code that ent generates has it
	for _, methods := range [][]string{slices.Sorted(maps.Keys(clauses)), slices.Sorted(maps.Keys(Begins)), slices.Sorted(maps.Keys(Commits)), slices.Sorted(maps.Keys(Transactions))} {
		for _, method := range methods {
			if !declared[method] {
				t.Errorf("no client has %s", method)
			}
		}
	}
}

// inOtherPackages are the well-known functions that only packages outside testdata/libraries have.
var inOtherPackages = set("NewV4 Make")

// checkIntrinsics wants each name in one of its row's packages, since a row does not pair them.
func (m modules) checkIntrinsics(t *testing.T) {
	check := func(paths, names string, known Intrinsic) {
		for full := range strings.FieldsSeq(names) {
			owner, method, isMethod := strings.Cut(full, ".")
			if !isMethod {
				owner, method = "-", full
			}
			found := slices.DeleteFunc(m.find(paths, owner, method), func(fn *types.Func) bool { return intrinsics[nameOf(fn)] == nil })
			if len(found) == 0 && !inOtherPackages[full] {
				t.Errorf("none of %q declares %s", paths, full)
			}
			for _, fn := range found {
				count := fn.Signature().Params().Len()
				if isMethod {
					count++
				}
				if known.At > 0 && known.At >= count {
					t.Errorf("%s has no argument %d", fn.FullName(), known.At)
				}
			}
		}
	}
	for _, r := range intrinsicRows {
		check(r.packages, r.names, r.intrinsic)
	}
	for names, known := range codecRows {
		check(strings.Join(slices.Sorted(maps.Values(codecs)), " "), names, known)
	}
}
