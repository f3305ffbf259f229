package catalog

import (
	"go/types"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// inOtherVersions are the methods that only versions or forks outside testdata/libraries have.
var inOtherVersions = map[string]string{
	"bigcache":   "GetWithInfo",
	"groupcache": "Set Remove",
	"otter":      "Get Has Set Delete Clear",
	"ttlcache":   "SetWithTTL Remove Purge",
}

func TestRowsMatchTheRealModules(t *testing.T) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax, Dir: "../../../testdata/libraries"}, "./...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("the libraries do not load:", err)
	}
	versions := map[string][]*types.Package{}
	for pkg := range packages.Postorder(loaded) {
		versions[Unversioned(pkg.PkgPath)] = append(versions[Unversioned(pkg.PkgPath)], pkg.Types)
	}
	for _, lib := range libraries {
		for _, r := range lib.rows {
			for name := range strings.FieldsSeq(r.methods) {
				found := declarations(versions, lib, name)
				if len(found) == 0 && !slices.Contains(strings.Fields(inOtherVersions[lib.name]), name) {
					t.Errorf("%s: none of %q has %s", lib.name, lib.types, name)
				}
				for _, fn := range found {
					checkCall(t, fn)
				}
			}
		}
	}
}

// declarations returns the functions of that name that a library's types have, in each of its loaded versions.
func declarations(versions map[string][]*types.Package, lib library, name string) []*types.Func {
	var found []*types.Func
	for path := range strings.FieldsSeq(lib.packages) {
		for _, pkg := range versions[path] {
			for receiver := range strings.FieldsSeq(lib.types) {
				var object types.Object
				if receiver == "-" {
					object = pkg.Scope().Lookup(name)
				} else if named := pkg.Scope().Lookup(receiver); named != nil {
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

// checkCall looks a function up by the type that declares it, as the engine does, and compares its parameters.
func checkCall(t *testing.T, fn *types.Func) {
	callee := Callee{Package: Unversioned(fn.Pkg().Path()), Name: fn.Name()}
	if recv := fn.Signature().Recv(); recv != nil {
		callee.Type = pointee(recv.Type()).(*types.Named).Obj().Name()
	}
	call := LibraryCall(callee)
	if call == nil {
		t.Errorf("no row has the type that declares %s", fn.FullName())
		return
	}
	params := fn.Signature().Params()
	for _, argument := range call.Arguments {
		if argument.Position >= params.Len() {
			t.Errorf("%s has no argument %d", fn.FullName(), argument.Position)
			continue
		}
		var param types.Object = params.At(argument.Position)
		if argument.Field != "" {
			param, _, _ = types.LookupFieldOrMethod(param.Type(), true, fn.Pkg(), argument.Field)
		}
		if param == nil || !fits(argument.Role, param) {
			t.Errorf("%s: %v does not fit %+v", fn.FullName(), param, argument)
		}
	}
}

func pointee(t types.Type) types.Type {
	if pointer, ok := t.(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

// parameterNames are what the libraries call the parameters of each role.
var parameterNames = map[Role]WordSet{
	Store:   words("c client"),
	Key:     words("key keys k channel"),
	Keys:    words("keys"),
	Subkey:  words("field"),
	Value:   words("value v x entry"),
	Into:    words("value dest"),
	Loader:  words("do fn loader bulkloader mappingfunc fetchfn"),
	Pairs:   words("values kvs records"),
	Fields:  words("values"),
	Members: words("members"),
	Command: words("args cmd commandname"),
	Built:   words("cmd multi"),
}

func fits(role Role, param types.Object) bool {
	return role == Ignored || parameterNames[role][strings.ToLower(param.Name())]
}
