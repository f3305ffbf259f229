// Package cache is a read-through cache that gives a reader only what they may
// see in the source's current state.
//
// A [Cache] holds projections of a [Source]'s records, by reader scope and id.
// By default each read asks the source for the record's version or stamp, and
// its visibility, and concurrent reads share one query. So a change, a deletion
// or a withdrawn permission takes effect on the next read, whether or not its
// [Event] ever arrives. [Options.StaleWindow] trades that for a stated bound.
//
// Package sqlsource makes a Source from one query, on tables with no version
// column. Package cachetest checks a Source of your own against what this
// package assumes of it.
//
// The cache works in one process with no server. [Options.Store] adds a tier
// that instances share; package rediscache provides one.
package cache
