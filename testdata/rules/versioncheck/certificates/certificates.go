// Package certificates caches values whose Version is that of the X.509 format.
package certificates

import (
	"crypto/x509"

	"example.com/rules/internal/mem"
)

type Issuer interface {
	Issue(host string) (*x509.Certificate, error)
}

var cache mem.Cache[string, *x509.Certificate]

func Of(issuer Issuer, host string) (*x509.Certificate, error) {
	return cache.GetOrLoad(host, func() (*x509.Certificate, error) { return issuer.Issue(host) })
}
