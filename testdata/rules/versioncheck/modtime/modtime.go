package modtime

import (
	"net/http"
	"os"
	"time"
)

type file struct {
	data    []byte
	modTime time.Time
}

var blindCache, checkedCache = map[string][]byte{}, map[string]file{}

func Blind(w http.ResponseWriter, name string) ([]byte, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	w.Header().Set("Last-Modified", info.ModTime().Format(http.TimeFormat))
	if data, ok := blindCache[name]; ok { // want `versioncheck: `
		return data, nil
	}
	data, err := os.ReadFile(name)
	blindCache[name] = data
	return data, err
}

func Checked(name string) ([]byte, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	if f, ok := checkedCache[name]; ok && f.modTime.Equal(info.ModTime()) {
		return f.data, nil
	}
	data, err := os.ReadFile(name)
	checkedCache[name] = file{data, info.ModTime()}
	return data, err
}
