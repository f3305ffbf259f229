package catalog

import (
	"reflect"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// A Vocabulary tells what names mean: the built-in words and the user's. It is not safe for concurrent use.
type Vocabulary struct {
	scopes              WordSet
	forbidden, versions []string
	names               map[string]name
}

type name struct {
	words []string
	marks model.Marks
}

// NewVocabulary adds scope words, and fields written as Field, Type.Field or pkg.Type.Field.
func NewVocabulary(scopes, forbidden, versions []string) *Vocabulary {
	v := &Vocabulary{scopes: WordSet{}, forbidden: forbidden, versions: versions, names: map[string]name{}}
	for _, scope := range scopes {
		v.scopes[strings.Join(Split(scope), "")] = true
	}
	return v
}

// Words is Split, remembered.
func (v *Vocabulary) Words(text string) []string { return v.lookup(text).words }

// Marks returns what a variable's or field's name says of its value.
func (v *Vocabulary) Marks(text string) model.Marks { return v.lookup(text).marks }

func (v *Vocabulary) lookup(text string) name {
	n, ok := v.names[text]
	if !ok {
		n.words = Split(text)
		n.marks = v.meaning(n.words)
		v.names[text] = n
	}
	return n
}

// Scope returns the scope word among the words, or "".
func (v *Vocabulary) Scope(words []string) string {
	for _, set := range []WordSet{PublicScopes, PrivilegedScopes, readerScopes, v.scopes} {
		if word := set.First(words); word != "" {
			return word
		}
	}
	return ""
}

func (v *Vocabulary) meaning(words []string) model.Marks {
	var marks model.Marks
	for _, rule := range []struct {
		mark  model.Marks
		holds bool
	}{
		{model.Scope, v.Scope(words) != ""},
		{model.Version, versionWords.In(words) && !softwareWords.In(words) || shortVersionWords[strings.Join(words, "")]},
		{model.Modified, modTimeWords.In(words) || updatedWords.In(words) && words[len(words)-1] != "by"},
		{model.Checksum, checksumWords.Ends(words) && !credentialWords.Ends(words)},
		{model.Visibility, visibilityWords.Ends(words) || visibilityWords.Starts(words) && words[len(words)-1] == "at"},
		{model.Editorial, editorialBy.In(words) && editorialWhat.Ends(words)},
		{model.Credential, credentialWords.Ends(words) && !harmlessTokens.In(words)},
		{model.Identity, identityWords.Ends(words)},
		{model.Content, contentWords.Ends(words)},
		{model.KeyLike, (keyWords.Ends(words) || slices.Contains(words, "prefix")) && !credentialWords.Ends(words)},
		{model.Incidental, incidentalWords.In(words)},
	} {
		if rule.holds {
			marks |= rule.mark
		}
	}
	return marks
}

// FieldMarks returns what a field's name and tag say of it. owner is "pkg.Type".
func (v *Vocabulary) FieldMarks(owner, field, tag string) model.Marks {
	marks := v.Marks(field)
	tags := reflect.StructTag(tag)
	if tags.Get("json") == "-" {
		marks |= model.NoJSON
	}
	if tags.Get("msgpack") == "-" {
		marks |= model.NoMsgpack
	}
	if v.declares(owner, field, tags, "forbidden", v.forbidden) {
		marks |= model.Forbidden
	}
	if v.declares(owner, field, tags, "version", v.versions) {
		marks |= model.Version
	}
	if v.declares(owner, field, tags, "scope", nil) {
		marks |= model.Scope
	}
	return marks
}

func (*Vocabulary) declares(owner, field string, tags reflect.StructTag, word string, listed []string) bool {
	for declared := range strings.SplitSeq(tags.Get("cachevet"), ",") {
		if strings.EqualFold(strings.TrimSpace(declared), word) {
			return true
		}
	}
	return slices.ContainsFunc(listed, func(entry string) bool {
		entry = entry[strings.LastIndexByte(entry, '/')+1:]
		return strings.HasSuffix(strings.ToLower("."+owner+"."+field), strings.ToLower("."+entry))
	})
}

// IsRecordVersion reports whether a field holds the version of its record, and not that of a program or format.
func (v *Vocabulary) IsRecordVersion(owner, field, tag string, class model.Class) bool {
	if v.declares(owner, field, reflect.StructTag(tag), "version", v.versions) {
		return true
	}
	words := v.Words(field)
	if !versionWords.Ends(words) || class != model.Number && class != model.Text {
		return false
	}
	if len(words) == 1 && words[0] == "version" {
		// A version that is text is nearly always a release, such as "1.4.2".
		return class == model.Number && !softwareWords.In(v.Words(model.ShortName(owner)))
	}
	return len(words) == 1 || versionWords[strings.Join(words, "")] || versionPrefixes.All(words[:len(words)-1])
}

// IsModTime reports whether a field holds the time at which its source last changed, as a file's does.
func (v *Vocabulary) IsModTime(field string) bool { return modTimeWords.In(v.Words(field)) }
