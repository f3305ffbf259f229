// Package bench measures the runtime beside its peers. It is a module of its
// own so that users of the runtime do not depend on them.
package bench
