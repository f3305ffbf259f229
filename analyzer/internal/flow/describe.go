package flow

import (
	"go/types"
	"reflect"
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// A describer turns Go types, fields and variables into the model's plain data.
type describer struct {
	pkg        *types.Package
	words      *catalog.Vocabulary
	declared   func(types.Object) model.Marks
	maps       map[types.Object]mapUse
	shortLived map[*types.TypeName]bool

	described map[types.Type]*model.Type
	boxes     map[boxKey]*model.Type
	goTypes   map[*model.Type]types.Type
	fields    map[fieldKey]*model.Value
}

type fieldKey struct {
	owner *model.Type
	index int
}

func newDescriber(in Input, maps map[types.Object]mapUse, shortLived map[*types.TypeName]bool) describer {
	return describer{
		pkg: in.Package, words: in.Words, declared: in.Declared, maps: maps, shortLived: shortLived,
		described: map[types.Type]*model.Type{}, goTypes: map[*model.Type]types.Type{},
		boxes: map[boxKey]*model.Type{}, fields: map[fieldKey]*model.Value{},
	}
}

func (d *describer) typeOf(t types.Type) *model.Type {
	for {
		pointer, ok := types.Unalias(t).(*types.Pointer)
		if !ok {
			break
		}
		t = pointer.Elem()
	}
	t = types.Unalias(t)
	described := d.described[t]
	if described == nil {
		described = d.describe(t)
		d.described[t], d.goTypes[described] = described, t
	}
	return described
}

// boxed is typeOf for the dynamic type of an interface.
func (d *describer) boxed(t types.Type) *model.Type {
	plain, trait := d.typeOf(t), model.BoxedValue
	if plain.Class != model.Struct && plain.Class != model.Slice {
		return plain
	}
	if _, isPointer := t.Underlying().(*types.Pointer); isPointer {
		trait = model.BoxedPointer
	}
	key := boxKey{plain, trait}
	if d.boxes[key] == nil {
		box := *plain
		box.Traits |= trait
		d.boxes[key], d.goTypes[&box] = &box, d.goTypes[plain]
	}
	return d.boxes[key]
}

type boxKey struct {
	plain *model.Type
	trait model.Traits
}

func (d *describer) describe(t types.Type) *model.Type {
	described := &model.Type{Class: classOf(t)}
	if _, isLiteral := t.(*types.Struct); isLiteral {
		described.Name = "struct"
	} else if described.Class != model.Func {
		described.Name = types.TypeString(t, (*types.Package).Name)
	}
	if isTypeParameter(t) {
		described.Traits = model.Generic
	}
	if slice, ok := t.Underlying().(*types.Slice); ok {
		if described.Elem = classOf(deref(slice.Elem())); isTypeParameter(deref(slice.Elem())) {
			described.Traits = model.Generic
		}
	}
	if named, ok := t.(*types.Named); ok && named.Obj().Pkg() != nil {
		described.Traits = d.traits(named)
		if slices.ContainsFunc(slices.Collect(named.TypeArgs().Types()), isTypeParameter) {
			described.Traits |= model.Generic
		}
	}
	if described.Class == model.Struct {
		d.describeFields(described, t, 0)
	}
	described.Secrets = d.secrets(t, nil, 0)
	return described
}

func (d *describer) traits(named *types.Named) model.Traits {
	object := named.Obj()
	words, path := d.words.Words(object.Name()), catalog.Unversioned(object.Pkg().Path())
	name := qualifiedName(named)
	web := name == "http.Request" || slices.Contains([]string{"gin.Context", "echo.Context", "fiber.Ctx"}, name)
	wrapper := d.hasStoreMethods(named) || catalog.IsLibrary(path) && named.NumMethods() > 0
	namesCache := catalog.CacheWords.In(words) && !catalog.RequestWords.Ends(words) ||
		wrapper && catalog.CacheWords.In(d.words.Words(object.Pkg().Name()))
	var traits model.Traits
	for trait, holds := range map[model.Traits]bool{
		model.Wrapper:         wrapper && !web && name != "http.Header" && name != "url.Values",
		model.NamesCache:      namesCache && !catalog.IsMirror(path),
		model.Handle:          catalog.HandleWords.Ends(words) || catalog.IsDatabase(path) || catalog.IsLibrary(path),
		model.Live:            catalog.LiveWords.Ends(words),
		model.Request:         catalog.RequestWords.Ends(words) || catalog.ReadVerbs.Starts(words) || web || name == "url.URL",
		model.Event:           catalog.EventWords.Ends(words),
		model.View:            catalog.ViewWords.In(words),
		model.OwnJSON:         hasMethod(named, "MarshalJSON"),
		model.Library:         catalog.IsLibrary(path),
		model.ShortLived:      d.shortLived[object],
		model.Expires:         wrapper && types.IsInterface(named) && takesDuration(named),
		model.Headers:         name == "http.Header",
		model.HTTPRequest:     web,
		model.NamesScope:      d.words.Scope(words) != "" && !catalog.HandleWords.Ends(words),
		model.NamesCredential: d.words.Marks(object.Name())&model.Credential != 0,
	} {
		if holds {
			traits |= trait
		}
	}
	return traits
}

// hasStoreMethods reports whether a type is read and written by key, whatever it holds. A generic cache that
// is given its loader when it is made has no way to write.
func (d *describer) hasStoreMethods(named *types.Named) bool {
	object := named.Obj()
	if named.TypeParams().Len() > 0 && catalog.CacheWords.In(d.words.Words(object.Pkg().Name()+" "+object.Name())) {
		if get, _, _ := types.LookupFieldOrMethod(named, true, nil, "Get"); get != nil {
			return true
		}
	}
	var gets, sets bool
	for method := range methodsOf(named) {
		verb := catalog.StoreVerb(d.words.Words(method.Name()))
		if params := method.Signature().Params(); len(verb.Noun) == 0 && takesKey(params) {
			gets = gets || verb.Action == model.Get
			sets = sets || verb.Action == model.Set && params.Len() > 1 || verb.Action == model.Get && loaderIndex(params) >= 0
		}
	}
	return gets && sets
}

func takesDuration(named *types.Named) bool {
	for method := range methodsOf(named) {
		for param := range method.Signature().Params().Variables() {
			if classOf(param.Type()) == model.Duration {
				return true
			}
		}
	}
	return false
}

func takesKey(params *types.Tuple) bool {
	for param := range params.Variables() {
		if class := classOf(param.Type()); class != model.ContextClass {
			return class == model.Text || class == model.Any || class == model.Number
		}
	}
	return false
}

// isConnection reports whether a type is an open file, or a library's client or connection.
func (d *describer) isConnection(named *types.Named) bool {
	pkg := named.Obj().Pkg()
	return qualifiedName(named) == "os.File" || pkg != nil && catalog.LiveWords.Ends(d.words.Words(named.Obj().Name())) &&
		(catalog.DoesIO(pkg.Path()) || catalog.IsLibrary(catalog.Unversioned(pkg.Path())))
}

func (d *describer) describeFields(described *model.Type, t types.Type, depth int) {
	fields, isRecord := structOf(t), false
	for i := range fields.NumFields() {
		field := fields.Field(i)
		named := namedOf(field.Type())
		isRecord = isRecord || isSerialised(fields, i)
		switch {
		case named != nil && (qualifiedName(named) == "sync.Mutex" || qualifiedName(named) == "sync.RWMutex"):
			described.Traits |= model.Locked
		case named != nil && d.isConnection(named):
			described.Traits |= model.Live
		case named != nil && types.IsInterface(named) && catalog.HandleWords.Ends(d.words.Words(named.Obj().Name())):
			described.Traits |= model.Service
		case field.Embedded() && structOf(field.Type()) != nil && depth < maxEmbeddingDepth:
			d.describeFields(described, field.Type(), depth+1)
		case described.Version == "" && (field.Exported() || field.Pkg() == d.pkg) &&
			d.words.IsRecordVersion(ownerName(t), field.Name(), fields.Tag(i), classOf(deref(field.Type()))):
			described.Version = field.Name()
		case classOf(field.Type()) == model.Any && fields.NumFields() <= model.MaxEnvelopeFields &&
			d.words.Marks(field.Name())&model.KeyLike == 0:
			described.Traits |= model.Envelope
		case d.words.IsModTime(field.Name()):
			described.ModTime = field.Name()
		}
	}
	if isRecord {
		described.Traits &^= model.Live | model.Handle | model.Service // a record about a client, or with one, is no client
	}
}

// field returns a value that names one field of a struct, for Select and Replace.
func (d *describer) field(owner types.Type, index int) *model.Value {
	key := fieldKey{d.typeOf(owner), index}
	if like := d.fields[key]; like != nil {
		return like
	}
	fields := structOf(owner)
	if fields == nil { // a type parameter's core type
		return model.New(model.Value{Kind: model.Field, Text: "field", Index: index, Args: []*model.Value{model.Zero}})
	}
	field := fields.Field(index)
	t := d.typeOf(field.Type())
	marks := d.secretMarks(ownerName(owner), fields, index) | d.holderMarks(field.Origin(), t, key.owner)
	if named := namedOf(owner); named != nil {
		marks |= d.declared(named.Obj())
	}
	if (isSerialised(fields, index) || key.owner.Has(model.Request) && marks&model.CacheNamed == 0) &&
		marks&model.DeclaredCache == 0 {
		marks &^= model.MapStore // it is part of a record
	}
	if t.Class == model.Any {
		marks |= model.Untyped
	}
	like := &model.Value{Kind: model.Field, Text: field.Name(), Marks: marks, Type: t, Owner: key.owner}
	d.fields[key] = like
	return like
}

func isSerialised(fields *types.Struct, index int) bool {
	name := reflect.StructTag(fields.Tag(index)).Get("json")
	return name != "" && name != "-"
}

// holderMarks returns what the declaration of a field or variable says about a store that it may hold.
func (d *describer) holderMarks(holder types.Object, t, owner *model.Type) model.Marks {
	words := d.words.Words(holder.Name())
	marks := d.declared(holder)
	if named := namedOf(holder.Type()); named != nil {
		marks |= d.declared(named.Obj())
	}
	if t.Has(model.NamesScope) {
		marks |= model.Scope
	}
	isMap := t.Class == model.Map && !t.Has(model.Headers) && t.Name != "url.Values"
	if catalog.CacheWords.In(words) || t.Has(model.NamesCache) || marks&model.DeclaredCache != 0 ||
		isMap && (catalog.MemoWords.Ends(words) || owner.Has(model.NamesCache) && owner.Has(model.Wrapper)) {
		marks |= model.CacheNamed
	}
	if isMap && (marks&model.CacheNamed != 0 || d.maps[holder]&mapRead != 0 || owner.Has(model.Wrapper|model.NamesCache)) {
		marks |= model.MapStore
		if d.maps[holder]&mapNested != 0 {
			marks |= model.NestedMap
		}
	}
	return marks
}
