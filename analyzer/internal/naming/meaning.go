package naming

import (
	"reflect"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/ir"
)

// Scopes: who may read an entry.
var (
	publicScopes     = words("public pub published anon anonymous guest visitor global shared everyone")
	privilegedScopes = words("admin admins editor editors staff moderator internal private owner author backoffice")
	readerScopes     = words(`scope scopes scoped tenant tenants org orgs organization organisation user users username uid role
		roles locale lang language account workspace team member customer viewer reader audience principal subject
		namespace ns realm project company group client session`)
	// siteWideWords name data that is the same for every reader.
	siteWideWords   = words("config configs configuration setting settings site siteinfo system sys feature flags option options")
	visibilityWords = words("visibility visible private public published unpublished hidden draft unlisted")
)

// Secrets.
var (
	editorialBy     = words("editor editorial internal admin staff moderator moderation reviewer private")
	editorialWhat   = words("note notes comment comments remark remarks memo")
	credentialWords = words(`password passwd passphrase passwordhash secret token apikey privatekey secretkey
		cookie authorization credential credentials`)
	// harmlessWords mark tokens that grant nothing, and what only tells about a credential.
	harmlessWords = words(`page next continuation pagination cursor sync resume cancel idempotency consistency
		has is need needs require requires use enable allow hashed masked encrypted`)
)

// Versions.
var (
	versionWords    = words("version revision generation etag rev ver")
	versionPrefixes = words("source src resource row record entity data doc document content lock object observed current cached")
	// softwareWords make a version that of a program or a format.
	softwareWords = words(`api app build schema format protocol client server plugin package module release binary
		sdk agent chart header manifest config tool dependency`)
	modTimeWords = words("modtime mtime lastmodified modifiedtime")
	updatedWords = words("updated updatetime modified changed lastupdate lastchange")
)

// A Vocabulary tells what names mean: the built-in words and the user's.
type Vocabulary struct {
	scopes              wordSet
	forbidden, versions []string
}

// NewVocabulary adds scope words, and fields written as Field, Type.Field or pkg.Type.Field.
func NewVocabulary(scopes, forbidden, versions []string) *Vocabulary {
	v := &Vocabulary{scopes: wordSet{}, forbidden: forbidden, versions: versions}
	for _, scope := range scopes {
		v.scopes[strings.Join(Split(scope), "")] = true
	}
	return v
}

// Scope returns the word of a name or a key that names a kind of reader, or "".
func (v *Vocabulary) Scope(text string) string {
	split := Split(text)
	for _, set := range []wordSet{publicScopes, privilegedScopes, readerScopes, v.scopes} {
		if word := set.first(split); word != "" {
			return word
		}
	}
	return ""
}

// IsPublic reports whether a scope is that of anybody.
func IsPublic(scope string) bool { return publicScopes.in(Split(scope)) }

// IsPrivileged reports whether a scope is that of the staff.
func IsPrivileged(scope string) bool { return privilegedScopes.in(Split(scope)) }

// IsSiteWide reports whether a key names data that every reader shares.
func IsSiteWide(text string) bool { return siteWideWords.in(Split(text)) }

// IsVisibility reports whether a field decides who may see its record.
func IsVisibility(name string) bool {
	split := Split(name)
	return visibilityWords.ends(split) || visibilityWords.starts(split) && split[len(split)-1] == "at"
}

// IsTagged reports whether a field has the word in its cachevet tag.
func IsTagged(field *ir.Symbol, word string) bool {
	if !strings.Contains(field.Tag, "cachevet") {
		return false
	}
	return slices.ContainsFunc(strings.Split(reflect.StructTag(field.Tag).Get("cachevet"), ","), func(declared string) bool {
		return strings.EqualFold(strings.TrimSpace(declared), word)
	})
}

func isListed(field *ir.Symbol, listed []string) bool {
	return slices.ContainsFunc(listed, func(item string) bool {
		return NamesField(item, ir.PackageName(field.Pkg)+"."+field.Owner, field.Name)
	})
}

// NamesField reports whether an item of forbidden or versions stands for a field of owner, which is "pkg.Type"
// with the package's name. Letter case does not count, nor does the part of an import path before its last element.
func NamesField(item, owner, field string) bool {
	item = "." + item[strings.LastIndexByte(item, '/')+1:]
	if len(item) <= len(field) || !strings.EqualFold(item[len(item)-len(field):], field) {
		return false
	}
	return strings.HasSuffix(strings.ToLower("."+owner+"."+field), strings.ToLower(item))
}

// Secret is a kind of private data.
type Secret uint8

// The kinds of secret.
const (
	NoSecret  Secret = iota
	Editorial        // a note for the staff
	Credential
	Forbidden // tagged or listed
)

// Secret returns what kind of private data a field holds.
func (v *Vocabulary) Secret(field *ir.Symbol) Secret {
	switch t := field.Type.Pointee(); {
	case IsTagged(field, "forbidden"), isListed(field, v.forbidden):
		return Forbidden
	case !t.IsText() && !t.Element().IsText() && t.Name != "NullString":
		return NoSecret
	case IsCredential(field.Name):
		return Credential
	}
	if split := Split(field.Name); editorialBy.in(split) && editorialWhat.ends(split) {
		return Editorial
	}
	return NoSecret
}

// IsCredential reports whether a name is that of something that proves who its holder is.
func IsCredential(name string) bool {
	split := Split(name)
	return credentialWords.ends(split) && !harmlessWords.in(split)
}

// MentionsCredential reports whether a key or a type says that credentials are what it is for.
func MentionsCredential(text string) bool {
	split := Split(text)
	for i, word := range split {
		split[i] = strings.TrimSuffix(word, "s")
	}
	return credentialWords.in(split)
}

// IsDeclaredVersion reports whether a field is tagged or listed as its record's version.
func (v *Vocabulary) IsDeclaredVersion(field *ir.Symbol) bool {
	return IsTagged(field, "version") || isListed(field, v.versions)
}

// IsRecordVersion reports whether a field is named as the version of its record, and not of a program or a format.
func IsRecordVersion(field *ir.Symbol) bool {
	split, kind := Split(field.Name), field.Type.Pointee().Kind
	switch {
	case !versionWords.ends(split) || kind != ir.Number && kind != ir.String:
		return false
	case len(split) == 1 && split[0] == "version": // one that is text is nearly always a release, such as "1.4.2"
		return kind == ir.Number && !softwareWords.in(Split(field.Owner))
	}
	return versionWords[strings.Join(split, "")] || !slices.ContainsFunc(split[:len(split)-1], func(word string) bool { return !versionPrefixes[word] })
}

// IsModTime reports whether a name is that of the time at which a source last changed, as a file's is.
func IsModTime(name string) bool { return modTimeWords.in(Split(name)) }

// TellsVersion reports whether a name is that of something that changes whenever its record does.
func TellsVersion(name string) bool {
	split := Split(name)
	return versionWords.in(split) && !softwareWords.in(split) || modTimeWords.in(split) ||
		updatedWords.in(split) && split[len(split)-1] != "by"
}

// IsUpdateTime reports whether a name is that of the time at which a record last changed.
func IsUpdateTime(name string) bool { return IsModTime(name) || updatedWords.in(Split(name)) }
