package flow

import (
	"go/types"
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// Depths to which fields within fields are searched. They also end the search in a recursive type.
const (
	maxEmbeddingDepth = 3
	maxSecretDepth    = 3
	maxSecrets        = 8
)

// secrets lists the private fields within t. hidden are the marks of the fields that lead to it.
func (d *describer) secrets(t types.Type, path []string, hidden model.Marks) []model.SecretField {
	if ownerName(t) == "http.Header" && len(path) == 0 {
		return []model.SecretField{{Path: []string{"Set-Cookie"}, Name: "the Set-Cookie header", Marks: model.Credential}}
	}
	switch container := deref(t).Underlying().(type) {
	case *types.Slice:
		t = container.Elem()
	case *types.Map:
		t = container.Elem()
	}
	fields, owner := structOf(t), ownerName(t)
	if fields == nil || len(path) == maxSecretDepth || isInfrastructure(t, d.words) {
		return nil
	}
	if named := namedOf(t); named != nil && hasMethod(named, "MarshalJSON") {
		hidden |= model.NoJSON
	}
	var secrets []model.SecretField
	for i := range fields.NumFields() {
		field := fields.Field(i)
		marks := d.secretMarks(owner, fields, i)
		inner, codecs := slices.Concat(path, []string{field.Name()}), hidden|marks&(model.Unexported|model.NoJSON|model.NoMsgpack)
		if marks&model.Secret != 0 {
			secrets = append(
				secrets,
				model.SecretField{Path: inner, Name: model.ShortName(owner) + "." + field.Name(), Marks: marks&model.Secret | codecs},
			)
			continue
		}
		_, isPointer := field.Type().Underlying().(*types.Pointer)
		for _, secret := range d.secrets(field.Type(), inner, codecs) {
			if field.Embedded() &&
				slices.ContainsFunc(
					slices.Collect(fields.Fields()),
					func(outer *types.Var) bool { return outer.Name() == secret.Path[len(inner)] },
				) {
				secret.Marks |= model.NoJSON // an outer field of its name takes its place
			}
			// An association is often not loaded, so only a sure secret behind one counts.
			if !isPointer || field.Embedded() || secret.Marks&model.Secret != model.Credential {
				secrets = append(secrets, secret)
			}
		}
	}
	return secrets[:min(len(secrets), maxSecrets)]
}

// isInfrastructure reports whether t is no record, so that its fields need no search.
func isInfrastructure(t types.Type, vocabulary *catalog.Vocabulary) bool {
	named := namedOf(t)
	if named == nil || named.Obj().Pkg() == nil {
		return false
	}
	path := named.Obj().Pkg().Path()
	return catalog.DoesIO(path) || path == "sync" || path == "time" || path == "net/url" ||
		catalog.ServiceWords.Ends(vocabulary.Words(named.Obj().Name()))
}

// secretMarks returns the marks of a field, less those that its type rules out: a flag is no credential.
func (d *describer) secretMarks(owner string, fields *types.Struct, index int) model.Marks {
	field := fields.Field(index)
	marks := d.words.FieldMarks(owner, field.Name(), fields.Tag(index))
	if marks&(model.Credential|model.Editorial) != 0 {
		class := classOf(deref(field.Type()))
		if class != model.Text {
			marks &^= model.Credential
		}
		if class == model.Bool || class == model.Number {
			marks &^= model.Editorial
		}
	}
	if !field.Exported() && !field.Embedded() {
		marks |= model.Unexported
	}
	return marks
}
