package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Audience holds import paths. One that ends in "/..." covers those below it too, and "..." covers all.
// A file spells the last as "audience: one".
type Audience []string

const everyPackage = "..."

// OneAudience reports whether all readers of the package with this import path are declared to see the same.
func (c Config) OneAudience(path string) bool {
	return slices.ContainsFunc(c.Audience, func(pattern string) bool {
		prefix, wild := strings.CutSuffix(pattern, everyPackage)
		return pattern == path || wild && strings.HasPrefix(path+"/", prefix)
	})
}

// UnmarshalJSON takes "one" or a list.
func (a *Audience) UnmarshalJSON(data []byte) error {
	var word *string
	if json.Unmarshal(data, &word) == nil && word != nil {
		return a.setWhole(*word)
	}
	return json.Unmarshal(data, (*[]string)(a))
}

func (a *Audience) setWhole(word string) error {
	if word != "one" {
		return errors.New("audience: want one, or a list of packages, as in [example.com/shop/admin/...]")
	}
	*a = Audience{everyPackage}
	return nil
}

// Duration is a positive time, written as in "5m".
type Duration time.Duration

const durationForm = "a positive duration, as in 30s, 5m or 24h"

// UnmarshalText implements [encoding.TextUnmarshaler].
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if err != nil || parsed <= 0 {
		return fmt.Errorf("%q is not %s", text, durationForm)
	}
	*d = Duration(parsed)
	return nil
}
