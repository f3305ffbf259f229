package passedthrough

import "sync"

type Ledger interface {
	Figures(id string) (price, cost int)
}

type product struct {
	Price int
	Cost  int `cachevet:"forbidden"`
}

type Card struct{ Amount int }

var cardCache sync.Map

func load(l Ledger, id string) product {
	price, cost := l.Figures(id)
	return product{price, cost}
}

func Warm(l Ledger, id string) {
	p := load(l, id)
	cardCache.Store("price:public:"+id, Card{p.Price})
	cardCache.Store("cost:public:"+id, Card{p.Cost}) // want `projection: .*product.Cost`
}
