package flow

import (
	"go/types"
	"iter"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/model"
)

func deref(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

func namedOf(t types.Type) *types.Named {
	named, _ := types.Unalias(deref(t)).(*types.Named)
	return named
}

func structOf(t types.Type) *types.Struct {
	fields, _ := deref(t).Underlying().(*types.Struct)
	return fields
}

func isAbstract(method *types.Func) bool {
	recv := method.Signature().Recv()
	return recv != nil && types.IsInterface(recv.Type())
}

var wellKnownClasses = map[string]model.Class{
	"time.Time": model.Time, "time.Duration": model.Duration, "context.Context": model.ContextClass,
	"strings.Builder": model.Text, "bytes.Buffer": model.Text, ".error": model.ErrorClass,
}

func qualifiedName(named *types.Named) string {
	if named.Obj().Pkg() == nil {
		return "." + named.Obj().Name()
	}
	return named.Obj().Pkg().Name() + "." + named.Obj().Name()
}

func classOf(t types.Type) model.Class {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return model.Any
	case *types.Named:
		if class, ok := wellKnownClasses[qualifiedName(t)]; ok {
			return class
		}
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		switch {
		case u.Info()&types.IsString != 0:
			return model.Text
		case u.Info()&types.IsBoolean != 0:
			return model.Bool
		case u.Info()&types.IsNumeric != 0:
			return model.Number
		}
	case *types.Slice:
		if isByte(u.Elem()) {
			return model.Text
		}
		return model.Slice
	case *types.Array:
		return model.Array
	case *types.Map:
		return model.Map
	case *types.Struct:
		return model.Struct
	case *types.Signature:
		return model.Func
	case *types.Interface:
		if u.NumMethods() == 0 {
			return model.Any
		}
		return model.Interface
	}
	return model.Other
}

func isTypeParameter(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}

func isByte(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Kind() == types.Byte
}

func hasMethod(named *types.Named, name string) bool {
	for method := range methodsOf(named) {
		if method.Name() == name {
			return true
		}
	}
	return false
}

// isWireMethod reports whether a function is part of a protobuf message's generated codec.
func isWireMethod(fn *types.Func) bool {
	_, isWire := catalog.WireMethod(fn.Name())
	recv := fn.Signature().Recv()
	return isWire && recv != nil && namedOf(recv.Type()) != nil && hasMethod(namedOf(recv.Type()), "ProtoMessage")
}

func methodsOf(named *types.Named) iter.Seq[*types.Func] {
	if iface, ok := named.Underlying().(*types.Interface); ok {
		return iface.Methods()
	}
	return named.Origin().Methods()
}

func ownerName(t types.Type) string {
	if named := namedOf(t); named != nil {
		return qualifiedName(named)
	}
	return ""
}
