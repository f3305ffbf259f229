package main

import (
	"example.com/rules/across/collision/products"
	"example.com/rules/across/collision/reviews"
	"example.com/rules/internal/kv"
)

func Wire(shared kv.Cache) (products.Service, reviews.Service) {
	return products.Service{Cache: shared}, reviews.Service{Cache: shared}
}

func main() {}
