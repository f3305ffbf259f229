package rediscache

import (
	"crypto/fips140"

	"github.com/redis/go-redis/v9"
)

// newScript works under GODEBUG=fips140=only, which refuses SHA-1. Redis uses
// that digest only as the script's name.
func newScript(source string) (script *redis.Script) {
	fips140.WithoutEnforcement(func() { script = redis.NewScript(source) })
	return script
}
