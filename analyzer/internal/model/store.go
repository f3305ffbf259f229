package model

import (
	"slices"
	"strings"
)

// StoreName names the place that holds a store, alike from every function that reaches it: the innermost
// field, variable or parameter outside a general-purpose wrapper, and the wrapper's fields below it.
//
//	h.users.cache.items  ->  "service.Users.cache.items"
func StoreName(store *Value) string {
	if store.Kind == If {
		for _, alternative := range store.Alternatives() {
			if !alternative.IsConstant() {
				return StoreName(alternative)
			}
		}
	}
	var inner string
	steps := store.Steps()
	for i, step := range slices.Backward(steps) {
		if step.Kind != Field && step.Kind != Addr {
			continue
		}
		inner = "." + step.Text + inner
		outermost := i == 0 && store.Root().Kind != Global
		if step.Owner != nil && (outermost || !step.Owner.Has(Wrapper)) {
			name, _, _ := strings.Cut(step.Owner.Name, "[")
			return name + inner
		}
	}
	root := store.Root()
	if root.Kind == Global || root.Type.Name == "" || root.Marked(Captured) {
		return root.Text + inner
	}
	return root.Type.Name + inner
}

// StoreClass names the innermost field or type that holds a store. Every instance of a wrapper shares it.
func StoreClass(store *Value) string {
	for _, step := range slices.Backward(store.Steps()) {
		if step.Owner.Has(Wrapper) {
			name, _, _ := strings.Cut(step.Owner.Name, "[")
			return name + "." + step.Text
		}
		if step.Kind == Field || step.Kind == Addr {
			break
		}
	}
	return store.Type.Name
}

// IsLocal reports whether a function made the store itself, or took it from its request's context. One whose
// entries expire outlives a request, and is only handed around in the context.
func IsLocal(store *Value) bool {
	switch root := store.Root(); root.Kind {
	case Param, Global, Source, Pending, Hit, Unknown:
		return false
	case Context:
		return !store.Along(func(v *Value) bool { return v.Type.Has(Expires) })
	}
	return true
}

// IsShortLived reports whether the store dies with a call or a request.
func IsShortLived(store *Value) bool {
	if store.Kind == If {
		return !slices.ContainsFunc(store.Alternatives(), func(v *Value) bool { return !IsShortLived(v) })
	}
	return IsLocal(store) && store.Root().Kind != If || store.Along(func(step *Value) bool { return step.Owner.Has(ShortLived) })
}

// HolderName is StoreName, or empty if the store is known only as a parameter or a wrapper's own field.
func HolderName(store *Value) string {
	if !store.Along(func(v *Value) bool {
		return v.Kind == Global || v.Kind == Field && v.Owner != nil && !v.Owner.Has(Wrapper)
	}) {
		return ""
	}
	return StoreName(store)
}

// ShownName is StoreName without the fields within a wrapper.
func ShownName(store *Value) string {
	for store.Kind == Elem || store.Kind == Field && store.Owner.Has(Wrapper) && HolderName(store) != "" {
		store = store.Args[0].Bare()
	}
	return StoreName(store)
}

// WithoutPackage drops the package from a store's name.
func WithoutPackage(store string) string { return store[strings.IndexByte(store, '.')+1:] }
