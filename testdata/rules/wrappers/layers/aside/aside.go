package aside

import (
	"context"

	"example.com/rules/wrappers/layers/namespace"
)

func Fetch[T any](ctx context.Context, s *namespace.Space, key string, load func(context.Context) (T, error)) (v T, err error) {
	if s.Read(ctx, key, &v) {
		return v, nil
	}
	if v, err = load(ctx); err != nil {
		return v, err
	}
	return v, s.Write(ctx, key, v)
}
