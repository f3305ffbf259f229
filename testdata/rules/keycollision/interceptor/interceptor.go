// Package interceptor serves two generations of an API from one store.
package interceptor

import (
	"context"

	"example.com/rules/internal/kv"
)

type Request interface {
	GetShelfKey() string
	GetBrandKey() string
}

type (
	OldAnswer struct{ Count int }
	NewAnswer struct{ SKUs []string }
)

func Intercept(c kv.Cache) func(context.Context, Request, bool, func() any) any {
	return func(ctx context.Context, req Request, legacy bool, handle func() any) any {
		key := "stock:public:" + req.GetShelfKey() + ":" + req.GetBrandKey()
		if legacy {
			answer := handle().(*OldAnswer)
			_ = kv.SetJSON(ctx, c, key, answer)
			return answer
		}
		answer := handle().(*NewAnswer)
		_ = kv.SetJSON(ctx, c, key, answer) // want `keycollision: .*OldAnswer.*NewAnswer`
		return answer
	}
}
