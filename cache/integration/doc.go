// Package integration tests the runtime on real databases and with other
// libraries' types. It is a module of its own so that users do not depend on them.
package integration
