// Package userfile reads the files that users write for cachevet.
package userfile

import (
	"fmt"
	"io"
	"os"
)

// Read returns the content of the file, and refuses one of more than limit bytes without reading it whole.
func Read(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if err != nil {
		return nil, err
	}
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB", path, limit>>20)
	}
	return data, nil
}
