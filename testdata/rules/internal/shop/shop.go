// Package shop has the records and sources that the fixtures share.
package shop

import "context"

// Product has no version and nothing private, so it draws no finding by itself.
type Product struct {
	ID, SKU, Name string
	Cents         int
	Tags          []string
	Attrs         map[string]string
}

type Catalog interface {
	Product(ctx context.Context, id string) (*Product, error)
	Name(ctx context.Context, id string) (string, error)
	// Query stands for any read whose answer depends on all its arguments.
	Query(ctx context.Context, args ...any) (string, error)
}

// Listing is versioned.
type Listing struct {
	ID, Title string
	Version   int64
}

type Listings interface {
	Find(ctx context.Context, id string) (Listing, error)
	CurrentVersion(ctx context.Context, id string) (int64, error)
}

// Supplier has an editorial field and a forbidden one.
type Supplier struct {
	ID, Name     string
	InternalNote string
	IBAN         string `cachevet:"forbidden"`
}
