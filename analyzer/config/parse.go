package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/cachevet/cachevet/analyzer/internal/userfile"
)

// parser walks the YAML tree itself, so that every fault has its line and is worded in the file's terms.
type parser struct{ file string }

// decoder stores the value of one key.
type decoder func(key string, value *yaml.Node) error

func parse(file string, data []byte) (Config, error) {
	if err := userfile.CheckMerged(file, data); err != nil {
		return Config{}, err
	}
	p := parser{file}
	root, err := p.document(data)
	if root == nil {
		return Config{}, err
	}
	var c Config
	values, err := p.mapping(root, map[string]decoder{
		"strict":    scalar(p, &c.Strict, "true or false"),
		"enable":    words(p, &c.Enable),
		"disable":   words(p, &c.Disable),
		"level":     scalar(p, &c.Level, "defect or contract"),
		"audience":  p.audience(&c.Audience),
		"max-ttl":   scalar(p, &c.MaxTTL, durationForm),
		"scopes":    words(p, &c.Scopes),
		"forbidden": words(p, &c.Forbidden),
		"versions":  words(p, &c.Versions),
		"modules":   words(p, &c.Modules),
		"exclude":   words(p, &c.Exclude),
		"stores":    list(p, &c.Stores, p.store),
	})
	if err != nil {
		return Config{}, err
	}
	if bad, ok := errors.AsType[*itemError](c.Validate()); ok {
		return Config{}, p.errorf(item(values[bad.key], bad.index), "%v", bad)
	}
	c.Lines = map[Entry]int{}
	for _, list := range c.entryLists() {
		for i, text := range list.items {
			c.Lines[Entry{list.key, text}] = item(values[list.key], i).Line
		}
	}
	return c, nil
}

// item returns an item of a list, or the single value that stands in place of one.
func item(value *yaml.Node, index int) *yaml.Node {
	if value.Kind == yaml.SequenceNode {
		return value.Content[index]
	}
	return value
}

// document returns the file's one document, or nil if it is empty.
func (p parser) document(data []byte) (*yaml.Node, error) {
	var root *yaml.Node
	for documents := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		err := documents.Decode(&document)
		switch {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, p.syntaxError(err)
		case isNull(document.Content[0]):
		case root != nil:
			return nil, p.errorf(&document, "a second YAML document; keep all settings in one")
		default:
			root = document.Content[0]
		}
	}
}

// syntaxError turns "yaml: line 3: ..." into "file:3: ...". The library leaves the line out for the first.
func (p parser) syntaxError(err error) error {
	text := strings.TrimPrefix(err.Error(), "yaml: ")
	if rest, ok := strings.CutPrefix(text, "line "); ok {
		return fmt.Errorf("%s:%s", p.file, rest)
	}
	return fmt.Errorf("%s:1: %s", p.file, text)
}

// mapping decodes each key of node and returns the values by key.
func (p parser) mapping(node *yaml.Node, decoders map[string]decoder) (map[string]*yaml.Node, error) {
	keys := strings.Join(slices.Sorted(maps.Keys(decoders)), ", ")
	if node.Kind != yaml.MappingNode {
		return nil, p.errorf(node, `want "key: value" lines; the keys are %s`, keys)
	}
	values := map[string]*yaml.Node{}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0].Value, resolve(pair[1])
		decode, known := decoders[key]
		if !known {
			return nil, p.errorf(pair[0], "unknown key %q; the keys are %s", key, keys)
		}
		if values[key] != nil {
			return nil, p.errorf(pair[0], "%s is set twice", key)
		}
		values[key] = value
		if isNull(value) {
			continue
		}
		if err := decode(key, value); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (p parser) store(into *Store) decoder {
	return func(_ string, node *yaml.Node) error {
		_, err := p.mapping(node, map[string]decoder{
			"signature": scalar(p, &into.Signature, "text"),
			"op":        scalar(p, &into.Op, "text"),
			"remote":    scalar(p, &into.Remote, "true or false"),
		})
		return err
	}
}

func (p parser) audience(into *Audience) decoder {
	return func(key string, node *yaml.Node) error {
		if node.Kind == yaml.SequenceNode {
			return words(p, (*[]string)(into))(key, node)
		}
		if err := into.setWhole(node.Value); err != nil {
			return p.errorf(node, "%v", err)
		}
		return nil
	}
}

func scalar[T ~bool | ~string | Duration](p parser, into *T, want string) decoder {
	return func(key string, node *yaml.Node) error {
		if node.Kind != yaml.ScalarNode || node.Decode(into) != nil {
			return p.errorf(node, "%s: want %s", key, want)
		}
		return nil
	}
}

func words[T ~string](p parser, into *[]T) decoder {
	return list(p, into, func(item *T) decoder { return scalar(p, item, "text") })
}

func list[T any](p parser, into *[]T, item func(*T) decoder) decoder {
	return func(key string, node *yaml.Node) error {
		if node.Kind != yaml.SequenceNode {
			return p.errorf(node, "%s: want a list, as in [a, b]", key)
		}
		*into = make([]T, len(node.Content))
		for i, child := range node.Content {
			if err := item(&(*into)[i])(key, resolve(child)); err != nil {
				return err
			}
		}
		return nil
	}
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

func (p parser) errorf(node *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", p.file, node.Line, fmt.Sprintf(format, args...))
}
