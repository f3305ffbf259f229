package catalog

import (
	"slices"
	"strings"
	"testing"

	"github.com/cachevet/cachevet/analyzer/internal/ir"
)

func TestParseCustom(t *testing.T) {
	for _, c := range []struct {
		signature, op, name string
		action              Action
		roles               []Role
	}{
		{"example.com/kv.Client.Fetch(_, key, into)", "get", "example.com/kv.Client.Fetch", Get, []Role{Ignored, Key, Into}},
		{"example.com/kv.Put(key, value)", "set", "example.com/kv.Put", Set, []Role{Key, Value}},
		{" gopkg.in/kv.v2.Client.Once (Key,Loader) ", "LOAD", "gopkg.in/kv.v2.Client.Once", Get, []Role{Key, Loader}},
		{"app/kv.Drop(key)", "evict", "app/kv.Drop", Evict, []Role{Key}},
		{"app/kv.Client.Reset()", "flush", "app/kv.Client.Reset", Flush, nil},
	} {
		for _, remote := range []bool{false, true} {
			custom, err := ParseCustom(c.signature, c.op, remote)
			if err != nil {
				t.Fatalf("%s: %v", c.signature, err)
			}
			call := FindCustom([]Custom{custom}, &ir.Symbol{ID: c.name})
			if call == nil {
				t.Fatalf("%s is named %s, want %s", c.signature, custom.Name, c.name)
			}
			var want []Argument
			for i, role := range c.roles {
				want = append(want, Argument{Role: role, Position: i})
			}
			if call.Action != c.action || call.Library.Remote != remote || !slices.Equal(call.Arguments, want) {
				t.Errorf("%s, remote %t: got %+v of %+v", c.signature, remote, call, call.Library)
			}
			if FindCustom([]Custom{custom}, &ir.Symbol{ID: c.name + "All"}) != nil {
				t.Errorf("%s matches a longer name", c.signature)
			}
		}
	}
}

func TestParseCustomSaysWhatIsWrong(t *testing.T) {
	for _, c := range []struct{ signature, op, want string }{
		{"kv.Get(key)", "fetch", `unknown op "fetch"`},
		{"", "get", "bad signature"},
		{"Get(key)", "get", "bad signature"},
		{"kv.Get", "get", "bad signature"},
		{"kv.9Get(key)", "get", "bad signature"},
		{"kv.Get(key) error", "get", "bad signature"},
		{"kv.Get(ctx, key)", "get", `unknown argument "ctx"`},
		{"kv.Get(_)", "get", `lacks the argument "key"`},
		{"kv.Put(key)", "set", `lacks the argument "value"`},
		{"kv.Once(key, value)", "load", `lacks the argument "loader"`},
	} {
		if _, err := ParseCustom(c.signature, c.op, false); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q as %s: got %v, want %s", c.signature, c.op, err, c.want)
		}
	}
}

func TestEncodedName(t *testing.T) {
	for _, c := range []struct {
		codec, field, tag string
		embedded          bool
		want              string // empty if it is not written
	}{
		{"", "note", `json:"-"`, false, "note"},
		{"json", "Note", "", false, "Note"},
		{"json", "note", `json:"note"`, false, ""},
		{"json", "base", "", true, "base"},
		{"json", "Note", `json:"n,omitempty"`, false, "n"},
		{"json", "Note", `json:",omitempty"`, false, "Note"},
		{"json", "Note", `json:"-"`, false, ""},
		{"json", "Note", `json:"-,"`, false, "-"},
		{"json", "Note", `msgpack:"-"`, false, "Note"},
		{"msgpack", "Note", `json:"-"`, false, "Note"},
		{"msgpack", "Note", `msgpack:"-"`, false, ""},
		{"gob", "Note", `json:"-"`, false, "Note"},
		{"gob", "base", "", true, ""},
		{"protobuf", "state", "", false, ""},
		{"xml", "Note", `xml:"-"`, false, ""},
		{"xml", "Note", `xml:"n,attr"`, false, "n"},
		{"yaml", "Note", `yaml:"-"`, false, ""},
		{"cbor", "Note", `json:"-"`, false, ""},
		{"cbor", "Note", `cbor:"n" json:"-"`, false, "n"},
		{"cbor", "Note", `cbor:",omitempty" json:"-"`, false, "Note"},
		{"redis", "Note", "", false, ""},
		{"redis", "Note", `redis:"n"`, false, "n"},
		{"redis", "Note", `redis:"-"`, false, ""},
	} {
		got, written := EncodedName(c.codec, &ir.Symbol{Name: c.field, Tag: c.tag, Embedded: c.embedded})
		if written != (c.want != "") || written && got != c.want {
			t.Errorf("%s of %s `%s`: got %q, %t; want %q", c.codec, c.field, c.tag, got, written, c.want)
		}
	}
}

func TestRedisCommand(t *testing.T) {
	for command, want := range map[string]Action{"GET": Get, "hset": Set, "JSON.GET": Get, "Unlink": Evict, "FLUSHDB": Flush, "RENAME": Touch} {
		if got := RedisCommand(redigo, command).Action; got != want {
			t.Errorf("%s: got action %d, want %d", command, got, want)
		}
	}
	if got := RedisCommand(redigo, "SETEX").Arguments; !slices.Equal(got, parseArguments("key seconds value")) {
		t.Errorf("SETEX takes %+v", got)
	}
}

// A misspelt role would be read as an ignored argument.
func TestRowsSpellTheirRoles(t *testing.T) {
	rows := slices.Clone(wireCommands)
	for _, c := range clients {
		rows = append(rows, c.rows...)
	}
	for _, r := range rows {
		for spec := range strings.FieldsSeq(strings.ReplaceAll(r.arguments, ",", " ")) {
			role, _, _ := strings.Cut(spec, "=")
			if _, ok := roleNames[role]; !ok {
				t.Errorf("%s: unknown role %q", r.methods, role)
			}
		}
	}
}
