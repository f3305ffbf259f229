module github.com/cachevet/cachevet/cache/rediscache

go 1.26.0

require (
	github.com/redis/go-redis/v9 v9.24.0
	github.com/cachevet/cachevet v0.0.0-20270104173800-348242f099ee
)

require (
	github.com/anishathalye/porcupine v1.3.1 // indirect
	github.com/cespare/xxhash/v2 v2.3.0 // indirect
	github.com/maypok86/otter/v2 v2.4.0 // indirect
	go.uber.org/atomic v1.12.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
)

// Users get the version above, so raise it whenever this module needs a later one.
replace github.com/cachevet/cachevet => ../..
