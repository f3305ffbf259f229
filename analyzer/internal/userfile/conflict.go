package userfile

import (
	"bytes"
	"fmt"
	"regexp"
)

var conflictMarker = regexp.MustCompile(`(?m)^(<{7}|={7}|>{7})(\s|$)`)

// CheckMerged returns an error that begins with name if the file still has the markers of a merge conflict.
func CheckMerged(name string, data []byte) error {
	at := conflictMarker.FindIndex(data)
	if at == nil {
		return nil
	}
	return fmt.Errorf("%s:%d: this is the marker of a merge conflict; resolve it", name, 1+bytes.Count(data[:at[0]], []byte("\n")))
}
