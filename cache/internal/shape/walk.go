package shape

import "reflect"

// walk visits v and its parts, but for the elements of a list of numbers. It
// visits the unexported fields that hold references, but does not enter them:
// they may lead to all of a library's state, as a protobuf message's do.
func walk(v reflect.Value, depth int, visit func(reflect.Value) error) error {
	if depth++; depth > MaxDepth {
		return errTooDeep
	}
	err := visit(v)
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if err == nil && !v.IsNil() {
			err = walk(v.Elem(), depth, visit)
		}
	case reflect.Slice, reflect.Array:
		if elem := v.Type().Elem(); !plain(elem) || holdsString(elem) {
			for i := 0; i < v.Len() && err == nil; i++ {
				err = walk(v.Index(i), depth, visit)
			}
		}
	case reflect.Map:
		for iter := v.MapRange(); err == nil && iter.Next(); {
			if err = walk(iter.Key(), depth, visit); err == nil {
				err = walk(iter.Value(), depth, visit)
			}
		}
	case reflect.Struct:
		for i := 0; i < v.NumField() && err == nil && !immutable(v.Type()); i++ {
			if field := v.Type().Field(i); reachable(field) || plain(field.Type) {
				err = walk(v.Field(i), depth, visit)
			} else {
				err = visit(v.Field(i))
			}
		}
	default:
	}
	return err
}

// Size returns about how many bytes a value takes, with all that it refers to.
func Size[T any](value T) int {
	root := reflect.ValueOf(&value).Elem()
	size := bytesOf(root.Type())
	// The value has been copied or inspected, so it has no cycle.
	_ = walk(root, 0, func(v reflect.Value) error {
		switch kind := v.Kind(); {
		case kind == reflect.String:
			size += v.Len()
		case kind == reflect.Slice:
			size += v.Cap() * bytesOf(v.Type().Elem())
		case kind == reflect.Map && !v.IsNil():
			// A map has room for at least eight, and is about half full after it grows.
			size += max(2*v.Len(), 8) * (bytesOf(v.Type().Key()) + bytesOf(v.Type().Elem()) + 1)
		case (kind == reflect.Pointer || kind == reflect.Interface) && !v.IsNil() && v.CanInterface():
			size += bytesOf(v.Elem().Type())
		}
		return nil
	})
	return size
}

func bytesOf(t reflect.Type) int { return int(t.Size()) }
