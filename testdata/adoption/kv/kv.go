// Package kv is a store that only the stores setting reveals.
package kv

type Client interface {
	Park(shelf int, label string, item any)
}
