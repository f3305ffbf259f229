package codecs

import (
	"context"
	"encoding/xml"

	"github.com/fxamacker/cbor/v2"
	goccy "github.com/goccy/go-json"
	jsoniter "github.com/json-iterator/go"
	"gopkg.in/yaml.v3"
)

func (s *Site) FaultyXML(ctx context.Context, id string) ([]byte, error) {
	key := "xml-shown:public:" + id
	if data, ok := s.store.Get(key); ok {
		return data, nil
	}
	a, err := s.find(ctx, id)
	if err != nil {
		return nil, err
	}
	data, err := xml.Marshal(a)
	if err != nil {
		return nil, err
	}
	s.store.Add(key, data) // want `projection: .*"xml-shown:public:{id}".*EditorNote`
	return data, nil
}

func (s *Site) FaultyYAML(ctx context.Context, id string) ([]byte, error) {
	key := "yaml-shown:public:" + id
	if data, ok := s.store.Get(key); ok {
		return data, nil
	}
	a, err := s.find(ctx, id)
	if err != nil {
		return nil, err
	}
	data, err := yaml.Marshal(a)
	if err != nil {
		return nil, err
	}
	s.store.Add(key, data) // want `projection: .*"yaml-shown:public:{id}".*EditorNote`
	return data, nil
}

func (s *Site) FaultyCBOR(ctx context.Context, id string) ([]byte, error) {
	key := "cbor-shown:public:" + id
	if data, ok := s.store.Get(key); ok {
		return data, nil
	}
	a, err := s.find(ctx, id)
	if err != nil {
		return nil, err
	}
	data, err := cbor.Marshal(a)
	if err != nil {
		return nil, err
	}
	s.store.Add(key, data) // want `projection: .*"cbor-shown:public:{id}".*EditorNote`
	return data, nil
}

func (s *Site) FaultyGoccy(ctx context.Context, id string) ([]byte, error) {
	key := "goccy-shown:public:" + id
	if data, ok := s.store.Get(key); ok {
		return data, nil
	}
	a, err := s.find(ctx, id)
	if err != nil {
		return nil, err
	}
	data, err := goccy.Marshal(a)
	if err != nil {
		return nil, err
	}
	s.store.Add(key, data) // want `projection: .*"goccy-shown:public:{id}".*EditorNote`
	return data, nil
}

func (s *Site) FaultyJsoniter(ctx context.Context, id string) ([]byte, error) {
	key := "jsoniter-shown:public:" + id
	if data, ok := s.store.Get(key); ok {
		return data, nil
	}
	a, err := s.find(ctx, id)
	if err != nil {
		return nil, err
	}
	data, err := jsoniter.ConfigFastest.Marshal(a)
	if err != nil {
		return nil, err
	}
	s.store.Add(key, data) // want `projection: .*"jsoniter-shown:public:{id}".*EditorNote`
	return data, nil
}
