package cache

import (
	"context"
	"fmt"
)

// An Ask is a reader's scope and the id that they ask for.
type Ask[S, K comparable] struct {
	Scope S
	ID    K
}

// A ReaderSource is a Source that must be told who asks. The cache calls the
// methods of Asks in place of its own.
type ReaderSource[S, K comparable, R any] interface {
	Source[S, K, R]
	Asks() Source[S, Ask[S, K], R]
}

// ByReader returns a source that is told who asks, so that it can look up one
// membership and need not fetch them all. The given source answers for each Ask
// as if it were an id: with the record's state, and a VisibleTo that need only
// be right for that Ask's scope.
//
// With [Options.Share], many readers use one entry and one load.
func ByReader[S, K comparable, R any](asks Source[S, Ask[S, K], R]) ReaderSource[S, K, R] {
	return readerSource[S, K, R]{asks}
}

type readerSource[S, K comparable, R any] struct{ asks Source[S, Ask[S, K], R] }

var errNoReader = fmt.Errorf("%w: it must be told who asks; wrap the source inside ByReader, not around it", ErrBadSource)

func (s readerSource[S, K, R]) Asks() Source[S, Ask[S, K], R] { return s.asks }

func (s readerSource[S, K, R]) Validate() error { return validateSource(s.asks) }

func (readerSource[S, K, R]) Check(context.Context, []K) ([]State[S, K], error) {
	return nil, errNoReader
}

func (readerSource[S, K, R]) Load(context.Context, []K) ([]Record[S, K, R], error) {
	return nil, errNoReader
}

// An audience is who reads, and the scope whose entry they get. The two differ
// only with Options.Share.
type audience[S comparable] struct{ reader, scope S }

func (c *Cache[S, K, V]) audienceOf(reader S) audience[S] {
	var zero S
	if c.share == nil || reader == zero {
		return audience[S]{reader, reader}
	}
	return audience[S]{reader, c.share(reader)}
}
