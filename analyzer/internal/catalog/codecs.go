package catalog

import (
	"go/token"
	"reflect"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/ir"
)

// codecTags are the struct tags that each codec obeys, the first that is present.
var codecTags = map[string][]string{
	"json": {"json"}, "msgpack": {"msgpack"}, "xml": {"xml"}, "yaml": {"yaml"}, "cbor": {"cbor", "json"}, "redis": {"redis"},
}

// marshalers are the methods by which a type takes over from each codec, in the order that the codec tries them.
var marshalers = map[string][]string{
	"json": {"MarshalJSON", "MarshalText"}, "msgpack": {"MarshalMsgpack", "MarshalBinary", "MarshalText"},
	"gob": {"GobEncode", "MarshalBinary"}, "binary": {"MarshalBinary"}, "yaml": {"MarshalYAML", "MarshalText"},
	"cbor": {"MarshalCBOR", "MarshalBinary"}, "xml": {"MarshalText"},
}

// Marshalers returns the methods that a codec calls in place of writing a value's fields.
func Marshalers(codec string) []string { return marshalers[codec] }

// EncodedName returns the name under which a codec writes a field, and whether it does. With no codec, every
// field is kept.
func EncodedName(codec string, field *ir.Symbol) (name string, written bool) {
	if codec == "" {
		return field.Name, true
	}
	if promotes := field.Embedded && codec != "gob"; !token.IsExported(field.Name) && !promotes {
		return "", false
	}
	for _, key := range codecTags[codec] {
		if tag, ok := reflect.StructTag(field.Tag).Lookup(key); ok {
			if name, _, _ = strings.Cut(tag, ","); name != "" {
				return name, tag != "-"
			}
			break
		}
	}
	return field.Name, codec != "redis" // HSet writes tagged fields only
}
