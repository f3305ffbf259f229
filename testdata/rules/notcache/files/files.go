// Package files has its faults only in test, mock and generated files.
package files

import "sync"

var supplierCache sync.Map
