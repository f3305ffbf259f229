package reviews

import "example.com/rules/internal/mem"

type Review struct{ ID, Text string }

type Service struct{ Cache *mem.Cache[string, any] }

func (s Service) Remember(r Review) { s.Cache.Set("item:public:"+r.ID, r) }
