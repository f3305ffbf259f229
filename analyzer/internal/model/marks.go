package model

// Marks say what a value's name, tag or structure tells about it.
type Marks uint64

// What names and tags tell.
const (
	Scope      Marks = 1 << iota // names a kind of reader
	Version                      // a record's version
	Modified                     // a modification time that can stand in for a version
	Checksum                     // names content by its hash
	Visibility                   // decides who may see a record
	Forbidden                    // tagged or configured
	Editorial                    // a note for staff
	Credential
	Identity   // a record's id
	Content    // the text or bytes of a document
	KeyLike    // a cache key, or the start of one
	Incidental // a deadline, trace id or bypass flag: it does not change an answer

	// What declarations tell.
	Receiver
	Captured
	Pointer    // a parameter that is one
	Getter     // a Field that is a method without arguments
	Method     // a Call or Source whose Args[0] is its receiver
	Untyped    // a field that can hold anything
	Unexported // a field that no codec sees
	NoJSON
	NoMsgpack
	Parsed       // a Field that stands for what was decoded from a part of a request
	InMap        // an Entry of a map
	FromPlainMap // a Hit in a map that is not named as a cache
	Clipped      // a slice without spare capacity
	Folded       // text in one letter case
	NewName      // what a record's name was just changed to
	Serialised   // a Hit that is a copy of what the store holds
	CacheNamed   // a field or variable with a cache word in its name, or in its type's
	MapStore     // a map that may be a store
	NestedMap    // a MapStore whose entries lie in maps within it

	// What directives tell.
	DeclaredCache
	DeclaredNotCache
	DeclaredScope
	DeclaredPublic
	DeclaredPrivileged
	DeclaredStale

	// What structure tells.
	HasRecord // of a type with a version or a secret
	HasParam
	HasHit
	HasSource
	HasPending
	HasClosure
	HasObject
	HasUnknown
	HasRandom
	HasClock
	HasCounter
	HasContext
)

// Groups of marks.
const (
	Secret     = Forbidden | Editorial | Credential
	Freshness  = Version | Modified
	Directives = DeclaredCache | DeclaredNotCache | DeclaredScope | DeclaredPublic | DeclaredPrivileged | DeclaredStale
	// Meaning are the marks that a variable's name passes on to its value.
	Meaning = Scope | Freshness | Checksum | Content | Credential | Editorial
)

// Class is the broad kind of a Go type.
type Class uint8

// The classes.
const (
	Other Class = iota
	Text        // string or []byte
	Number
	Bool
	Time
	Duration
	Array // of fixed width
	Slice
	Map
	Struct
	Func
	Interface
	Any // an empty interface or a type parameter
	ErrorClass
	ContextClass
)

// Traits say what a type is for.
type Traits uint32

// The traits.
const (
	Wrapper    Traits = 1 << iota // a general-purpose store
	Handle                        // a repository, client or logger: called, not read
	Live                          // a connection, lock or other thing that is not data
	Locked                        // it has a mutex of its own
	Request                       // a bag of inputs, not an entity
	Event                         // tells of a change
	View                          // made to be shown
	ShortLived                    // made anew for each call or request
	Headers                       // http.Header
	HTTPRequest
	OwnJSON // it has a MarshalJSON method
	// In an interface, a pointer and a value are different types.
	BoxedPointer
	BoxedValue
	Library  // of a catalogued cache library
	Envelope // it wraps a value of any type, with its expiry or its links
	Generic  // it mentions a type parameter
	Expires  // an interface that takes a lifetime for what it stores
	Service  // it holds a repository or a client, and calls it
	NamesCache
	NamesScope
	NamesCredential
)

// Type is what the rules need to know of a Go type. A pointer has the Type of what it points to.
type Type struct {
	// Name is qualified by the package's name, as in "store.Article".
	Name   string
	Class  Class  `json:",omitempty"`
	Traits Traits `json:",omitempty"`
	// Elem is the class of a slice's elements.
	Elem Class `json:",omitempty"`
	// Version and ModTime name the fields that tell whether a copy is current.
	Version string `json:",omitempty"`
	ModTime string `json:",omitempty"`
	// Secrets are the private fields within it, at any depth.
	Secrets []SecretField `json:",omitempty"`
}

// SecretField is a private field within a type.
type SecretField struct {
	// Path leads to it from the type.
	Path []string
	// Name is "Type.Field".
	Name string
	// Marks give the kind of secret, and the codecs that leave it out.
	Marks Marks
}

// Types of values that the evaluator makes itself.
var (
	NoType   = &Type{}
	TextType = &Type{Name: "string", Class: Text}
	BoolType = &Type{Name: "bool", Class: Bool}
	IntType  = &Type{Name: "int", Class: Number}
)

// Has reports whether t has one of the traits. A nil Type has none.
func (t *Type) Has(traits Traits) bool { return t != nil && t.Traits&traits != 0 }

// Concrete reports whether t tells what a value really is.
func (t *Type) Concrete() bool {
	return t.Name != "" && t.Class != Any && t.Class != Interface && t.Class != ErrorClass
}
