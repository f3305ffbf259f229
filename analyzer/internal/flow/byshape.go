package flow

import (
	"go/types"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// callByShape evaluates a call as one on a store that no table lists and whose workings are not in view, if
// its names and signature are those of one. Otherwise it returns nil. summary is the callee's, or nil.
func (f *frame) callByShape(in *invocation, summary *model.Summary) *model.Value {
	verb := catalog.StoreVerb(in.words)
	if verb.Action == 0 || catalog.IsMirror(in.Package) ||
		catalog.IsStandard(in.Package) && summary == nil && in.object.Pkg() != f.Package && !f.isNamedCache(in) {
		return nil
	}
	a := access{Op: model.Op{Action: verb.Action, Flags: verb.Flags}}
	if !f.describeStore(in, &a.Op) {
		return nil
	}
	// A body in view that touches no store is believed, unless it is a general-purpose store's own method.
	if hasBody := summary != nil &&
		!isAbstract(in.object); hasBody &&
		(len(verb.Noun) > 0 || !in.isMethod || a.Has(model.Unnamed) && !isConcurrentMap(in) || !in.args[0].Type.Has(model.Wrapper)) {
		return nil
	}
	if verb.Action == model.Evict && len(verb.Noun) > 0 && !a.Has(model.Unnamed) && !f.getsAndSets(in.object, verb.Noun) {
		f.emit(model.Op{Action: model.Announce}) // such as DeleteByPrefix
	}
	if len(verb.Noun) > 0 && (a.Has(model.Unnamed) || !f.getsAndSets(in.object, verb.Noun)) || !f.sortArguments(in, &a, verb) {
		return nil
	}
	return f.access(a, in)
}

// isConcurrentMap reports whether a call is on a type that copies sync.Map's methods. Its shape tells more
// than its body, which is all atomics and retries.
func isConcurrentMap(in *invocation) bool {
	recv := in.object.Signature().Recv()
	if recv == nil || namedOf(recv.Type()) == nil {
		return false
	}
	method, _, _ := types.LookupFieldOrMethod(recv.Type(), true, nil, "LoadOrStore")
	return method != nil && catalog.LibraryCall(catalog.Callee{Package: "sync", Type: "Map", Name: in.Name}) != nil
}

// getsAndSets reports whether a typed method, such as GetUser, is one of a pair with SetUser.
func (f *frame) getsAndSets(method *types.Func, noun []string) bool {
	recv := method.Signature().Recv()
	if recv == nil || namedOf(recv.Type()) == nil {
		return false
	}
	has := map[model.Action]bool{}
	for sibling := range methodsOf(namedOf(recv.Type())) {
		if verb := catalog.StoreVerb(f.words.Words(sibling.Name())); slices.Equal(verb.Noun, noun) {
			has[verb.Action] = true
		}
	}
	return has[model.Get] && has[model.Set]
}

func (f *frame) isNamedCache(in *invocation) bool {
	return in.isMethod && in.args[0].Type.Has(model.NamesCache) ||
		!in.isMethod && catalog.CacheWords.In(f.words.Words(in.object.Pkg().Name()))
}

// describeStore fills in the store that a call is on, and reports whether there may be one.
func (f *frame) describeStore(in *invocation, op *model.Op) bool {
	if in.object.Pkg() == nil || catalog.IsLibrary(in.Package) || catalog.IsDatabase(in.Package) {
		return false
	}
	pkg := in.object.Pkg().Name()
	op.Library, op.Store = pkg, model.New(model.Value{Kind: model.Global, Text: pkg})
	if !in.isMethod {
		return f.isNamedCache(in)
	}
	receiver := in.args[0]
	op.Library, op.Store = pkg+"."+in.Type, place(receiver)
	if isAbstract(in.object) {
		op.Flags |= model.Abstract
	}
	names := f.words.Words(in.Package + " " + in.Type + " " + op.Store.Text)
	if catalog.RemoteWords.In(names) {
		op.Flags |= model.Remote | model.Serialises
	}
	switch {
	case catalog.FlightWords.In(names):
		op.Flags |= model.Flight
	case receiver.Type.Has(model.Headers | model.HTTPRequest):
		return false
	case f.isNamedCache(in), receiver.Bare().Marked(model.CacheNamed), receiver.Type.Has(model.Wrapper) && op.Has(model.Remote):
	case receiver.Type.Has(model.Wrapper):
		op.Flags |= model.Unnamed
	default:
		return false
	}
	return true
}

// loaderIndex returns the place of the first parameter that is a function with a result, or -1.
func loaderIndex(params *types.Tuple) int {
	for i := range params.Len() {
		if signature, ok := params.At(i).Type().Underlying().(*types.Signature); ok && signature.Results().Len() > 0 {
			return i
		}
	}
	return -1
}

// sortArguments gives each argument its role, and reports whether they fit the verb.
func (f *frame) sortArguments(in *invocation, a *access, verb catalog.Verb) bool {
	var data []*model.Value
	for i, arg := range in.operands() {
		param := in.params.At(i)
		t := f.typeOf(param.Type())
		isOptions := t.Elem == model.Func ||
			len(data) > 0 && catalog.OptionWords.In(f.words.Words(param.Name()+" "+model.ShortName(t.Name)))
		switch {
		case i == loaderIndex(in.params) && a.Action == model.Get:
			a.loader = arg
		case t.Class == model.ContextClass,
			t.Class == model.Duration,
			t.Class == model.Func,
			isOptions,
			f.words.Marks(param.Name())&model.Incidental != 0:
		default:
			data = append(data, arg)
		}
	}
	if a.Action == model.Flush || len(data) == 0 {
		return a.Action == model.Flush && len(data) == 0 && len(verb.Noun) == 0
	}
	answers := slices.ContainsFunc(
		in.results,
		func(t *model.Type) bool { return t.Class != model.ErrorClass && t.Class != model.Bool },
	)
	last := len(data) - 1
	switch {
	case a.Action == model.Set && last == 0:
		return false
	case a.Action == model.Set && len(verb.Noun) == 0:
		at := max(
			1,
			slices.IndexFunc(data, func(v *model.Value) bool { return v.Type.Class != model.Text && v.Type.Class != model.Number }),
		)
		a.Value, data = f.snapshot(data[at]), data[:at]
	case a.Action == model.Set:
		a.Value, data = f.snapshot(data[last]), data[:last]
	case verb.Stores && a.loader == nil && last > 0:
		a.Value, data = f.snapshot(data[last]), data[:last]
	case a.Action == model.Get && !answers && last > 0:
		at := last
		if data[0].Type.Class != model.Text && data[last].Type.Class == model.Text {
			at = 0
		}
		a.into = data[at]
		data = slices.Delete(data, at, at+1)
		a.Flags |= model.Serialises
	case a.Action == model.Count:
		data = data[:1]
	}
	a.Key = f.anyElement(f.snapshot(data[0]))
	if len(data) > 1 || len(verb.Noun) > 0 {
		a.Key = model.Make(model.List, &model.Type{Name: strings.Join(verb.Noun, "")}, f.snapshots(data)...)
	}
	if value := a.Value; value != nil && value.Kind == model.Encoded ||
		a.Action == model.Get && answers && in.results[0].Class == model.Text {
		a.Flags |= model.Serialises
	}
	return true
}
