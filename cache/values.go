package cache

import "github.com/cachevet/cachevet/cache/internal/shape"

// values knows how to copy and measure a V.
type values[V any] struct {
	// own returns a copy that shares no memory with the source's record.
	own func(V) (V, error)
	// adopt is own for a decoded value, which needs only to be vetted.
	adopt func(V) (V, error)
	// copy copies an owned value for a reader. It is nil if assignment does.
	copy func(V) V
	size func(V) int
}

func newValues[S, K comparable, R, V any](o *Options[S, K, R, V]) values[V] {
	same := func(value V) (V, error) { return value, nil }
	v := values[V]{own: same, adopt: same, copy: o.Clone, size: o.Size}
	switch {
	case o.MaxBytes == 0:
		v.size = func(V) int { return 0 }
	case o.Size == nil:
		v.size = shape.Size[V]
	}
	if o.Clone != nil {
		v.adopt = func(value V) (V, error) { return value, shape.Inspect(value) }
		v.own = func(value V) (V, error) {
			if err := shape.Inspect(value); err != nil {
				return value, err
			}
			return o.Clone(value), nil
		}
		return v
	}
	if own := shape.Owner[V](); own != nil {
		v.own = own
	}
	if deep := shape.Copier[V](); deep != nil {
		v.adopt = deep
		v.copy = func(value V) V {
			value, _ = deep(value) // It has been copied before, so this cannot fail.
			return value
		}
	}
	return v
}
