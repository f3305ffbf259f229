package cache

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/cachevet/cachevet/cache/internal/batch"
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

// A valueCodec is a Codec that neither changes a value nor panics.
type valueCodec[V any] struct {
	codec Codec[V]
	// diff names the first part in which two values differ, or returns "".
	diff func(a, b V) string
}

var errChanged = errors.New("does not read back equal")

func (o *Options[S, K, R, V]) valueCodec() valueCodec[V] {
	c := valueCodec[V]{o.Codec, shape.Diff[V]}
	if equal := o.Equal; equal != nil {
		c.diff = func(a, b V) string {
			if equal(a, b) {
				return ""
			}
			return "by Options.Equal, the value"
		}
	}
	return c
}

func recoverInto(err *error) {
	if p := recover(); p != nil {
		*err = batch.PanicError(p)
	}
}

func (c valueCodec[V]) decode(data []byte) (value V, err error) {
	defer recoverInto(&err)
	return c.codec.Decode(data)
}

// encode decodes the value once, to be sure that others would get the same.
func (c valueCodec[V]) encode(value V) (data []byte, err error) {
	defer recoverInto(&err)
	if data, err = c.codec.Encode(value); err != nil {
		return nil, err
	}
	back, err := c.codec.Decode(data)
	if err != nil {
		return nil, err
	}
	if part := c.diff(value, back); part != "" {
		return nil, fmt.Errorf("%s %w", part, errChanged)
	}
	return data, nil
}

// probeCodec says why a V would not survive the codec.
func probeCodec[V any](codec Codec[V]) error {
	sample, complete, err := shape.Sample[V]()
	if err == nil {
		_, err = valueCodec[V]{codec, shape.DiffSample[V]}.encode(sample)
		if !complete && !errors.Is(err, errChanged) {
			// A part that marshals itself may just have refused its zero value.
			err = nil
		}
	}
	if err != nil {
		return fmt.Errorf("cache.Options.Codec %q cannot keep the value in a Store: %w", codec.Name(), err)
	}
	return nil
}
