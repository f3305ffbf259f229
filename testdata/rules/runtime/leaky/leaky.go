package leaky

import (
	"example.com/rules/internal/shop"
	"github.com/cachevet/cachevet/cache"
)

type Card struct{ Name, Payee string }

type options = cache.Options[string, string, shop.Supplier, Card]

func Literal(source cache.Source[string, string, shop.Supplier]) (*cache.Cache[string, string, Card], error) {
	return cache.New(options{Name: "a", Source: source, Project: func(s shop.Supplier, _ string) Card { return Card{s.Name, s.IBAN} }}) // want `projection: .*IBAN`
}

func toCard(s shop.Supplier, _ string) Card { return Card{Payee: "pay to " + s.IBAN} }

func Named(source cache.Source[string, string, shop.Supplier]) (*cache.Cache[string, string, Card], error) {
	o := options{Name: "b", Source: source}
	o.Project = toCard
	return cache.New(o) // want `projection: .*IBAN`
}
