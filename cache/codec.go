package cache

import (
	"encoding/json"
	"fmt"

	"github.com/cachevet/cachevet/cache/internal/shape"
)

// A Codec encodes values for a [Store]. It must be safe for concurrent use.
type Codec[V any] interface {
	// Name identifies the encoding. Codecs with different names share no entries.
	Name() string
	Encode(value V) ([]byte, error)
	Decode(data []byte) (V, error)
}

type jsonCodec[V any] struct{}

func (jsonCodec[V]) Name() string { return "json" }

func (jsonCodec[V]) Encode(value V) ([]byte, error) { return json.Marshal(&value) }

func (jsonCodec[V]) Decode(data []byte) (V, error) {
	var value V
	err := json.Unmarshal(data, &value)
	return value, err
}

// roundTrip encodes a value and names the first part that reads back changed.
func roundTrip[V any](codec Codec[V], value V, diff func(a, b V) string) (data []byte, changed string, err error) {
	if data, err = codec.Encode(value); err != nil {
		return nil, "", err
	}
	back, err := codec.Decode(data)
	if err != nil {
		return nil, "", err
	}
	return data, diff(value, back), nil
}

func errChanged(part string) error {
	return fmt.Errorf("%s does not read back equal", part)
}

// probeCodec says why a V would not survive the codec.
func probeCodec[V any](codec Codec[V]) error {
	sample, complete, err := shape.Sample[V]()
	if err == nil {
		var changed string
		_, changed, err = roundTrip(codec, sample, shape.DiffSample)
		switch {
		case changed != "":
			err = errChanged(changed)
		case !complete:
			// A part that marshals itself may just have refused its zero value.
			err = nil
		}
	}
	if err != nil {
		return fmt.Errorf("cache.Options.Codec %q cannot keep the value in a Store: %w", codec.Name(), err)
	}
	return nil
}
