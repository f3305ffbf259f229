package reviews

import (
	"context"

	"example.com/rules/internal/kv"
)

type Review struct{ ID, Text string }

type Service struct{ Cache kv.Cache }

func (s Service) Remember(ctx context.Context, r Review) error {
	return kv.SetJSON(ctx, s.Cache, "item:public:"+r.ID, r)
}
