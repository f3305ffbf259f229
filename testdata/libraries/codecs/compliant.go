package codecs

import (
	"context"
	"encoding/xml"

	"github.com/fxamacker/cbor/v2"
	goccy "github.com/goccy/go-json"
	jsoniter "github.com/json-iterator/go"
	"gopkg.in/yaml.v3"
)

func (s *Site) CompliantXML(ctx context.Context, id string) ([]byte, error) {
	key := "xml:public:" + id
	if data, ok := s.store.Get(key); ok {
		return data, nil
	}
	a, err := s.find(ctx, id)
	if err != nil {
		return nil, err
	}
	data, err := xml.Marshal(Hidden{Title: a.Title, EditorNote: a.EditorNote})
	if err != nil {
		return nil, err
	}
	s.store.Add(key, data)
	return data, nil
}

func (s *Site) CompliantYAML(ctx context.Context, id string) ([]byte, error) {
	key := "yaml:public:" + id
	if data, ok := s.store.Get(key); ok {
		return data, nil
	}
	a, err := s.find(ctx, id)
	if err != nil {
		return nil, err
	}
	data, err := yaml.Marshal(Hidden{Title: a.Title, EditorNote: a.EditorNote})
	if err != nil {
		return nil, err
	}
	s.store.Add(key, data)
	return data, nil
}

func (s *Site) CompliantCBOR(ctx context.Context, id string) ([]byte, error) {
	key := "cbor:public:" + id
	if data, ok := s.store.Get(key); ok {
		return data, nil
	}
	a, err := s.find(ctx, id)
	if err != nil {
		return nil, err
	}
	data, err := cbor.Marshal(Hidden{Title: a.Title, EditorNote: a.EditorNote})
	if err != nil {
		return nil, err
	}
	s.store.Add(key, data)
	return data, nil
}

func (s *Site) CompliantGoccy(ctx context.Context, id string) ([]byte, error) {
	key := "goccy:public:" + id
	if data, ok := s.store.Get(key); ok {
		return data, nil
	}
	a, err := s.find(ctx, id)
	if err != nil {
		return nil, err
	}
	data, err := goccy.Marshal(Hidden{Title: a.Title, EditorNote: a.EditorNote})
	if err != nil {
		return nil, err
	}
	s.store.Add(key, data)
	return data, nil
}

func (s *Site) CompliantJsoniter(ctx context.Context, id string) ([]byte, error) {
	key := "jsoniter:public:" + id
	if data, ok := s.store.Get(key); ok {
		return data, nil
	}
	a, err := s.find(ctx, id)
	if err != nil {
		return nil, err
	}
	data, err := jsoniter.ConfigFastest.Marshal(Hidden{Title: a.Title, EditorNote: a.EditorNote})
	if err != nil {
		return nil, err
	}
	s.store.Add(key, data)
	return data, nil
}
