package catalog

import (
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/term"
)

// Behaviour is what a well-known function does with its arguments. A method's receiver is argument 0.
type Behaviour uint8

// The behaviours. "It" is the argument at Intrinsic.At.
const (
	Same          Behaviour = iota + 1 // returns it, as far as a key or a leak can tell
	Fold                               // returns it in one letter case
	Clip                               // returns it without spare capacity
	Chain                              // returns the elements of the lists in it
	Copy                               // returns a shallow copy of it
	Spell                              // returns it as text of Width
	AppendSpelled                      // appends it, as text of Width, to the argument before it
	PutSpelled                         // overwrites the argument before it with it
	Sprintf                            // formats from it on; an argument before it is a writer or a []byte
	Sprint
	Join     // joins it with the next argument
	JoinPath // joins it with slashes
	Write    // appends it to the buffer or hash that is argument 0
	Reset
	Contents   // returns what the buffer holds
	NewBuffer  // returns a buffer or hash that holds it; -1 for an empty one
	Sum        // returns the digest of what the hash holds
	Hash       // returns the digest of it
	Encode     // returns it through Codec
	Decode     // decodes it into the next argument
	DecodeSelf // decodes it into argument 0
	NewStream
	EncodeTo   // writes it to the stream that is argument 0
	DecodeFrom // decodes the stream that is argument 0 into it
	Equal      // compares it with the next argument
	Before
	After
	IsError
	NewError
	Clock
	Random
	ContextValue
	NewContext // returns a context, which is no input
	Lookup     // returns what the header or query that is argument 0 holds under it
	Assign     // sets it, a name, to the next argument in the header or query that is argument 0
	Unassign
	Part    // returns the part Path of argument 0, under it if it is an argument
	Bind    // decodes the part Path of argument 0 into it
	Serve   // runs the remaining handlers, which write to the Writer of argument 0
	Extend  // returns the list that is argument 0, with the elements of it appended; or with it, if it is no list
	Reorder // writes to the elements of it, and returns it
	Box     // returns a list element whose Value is it
	Lock    // takes an exclusive lock
	Unlock
	Exit      // does not return
	Later     // calls it after the work in hand
	WithValue // returns a context with it as a key, and the next argument as its value
	Load      // returns what it points to
	Inert     // does nothing that matters
)

// An Intrinsic describes one well-known function.
type Intrinsic struct {
	Behaviour Behaviour
	At        int
	Width     term.Width
	Bits      int
	// Text is the codec, or for Part the fields, as in "URL.RawQuery"; a "?" joins two parts.
	Text string
}

// Each name is "Func" or "Type.Method".
var intrinsicRows = []struct {
	packages, names string
	intrinsic       Intrinsic
}{
	{"strings bytes", "TrimSpace Trim TrimLeft TrimRight TrimPrefix TrimSuffix Clone", Intrinsic{Behaviour: Same}},
	{"strings bytes", "ToLower ToUpper", Intrinsic{Behaviour: Fold}},
	{"slices", "Clip", Intrinsic{Behaviour: Clip}},
	{"path path/filepath", "Clean ToSlash", Intrinsic{Behaviour: Same}},
	{"slices maps", "Values All Sorted Collect", Intrinsic{Behaviour: Same}},
	{"io", "ReadAll NopCloser LimitReader", Intrinsic{Behaviour: Same}},
	{"bufio compress/gzip compress/zlib", "NewReader NewWriter", Intrinsic{Behaviour: Same}},
	{"strings bytes", "NewReader", Intrinsic{Behaviour: Same}},
	{"time", "Time.UTC Time.Local Time.Unix Time.UnixNano Time.UnixMilli Time.UnixMicro", Intrinsic{Behaviour: Same}},
	{"strconv", "Atoi ParseInt ParseUint ParseFloat ParseBool", Intrinsic{Behaviour: Same}},
	{"slices maps", "Clone", Intrinsic{Behaviour: Copy}},
	{"net/http", "Header.Clone", Intrinsic{Behaviour: Copy}},
	{"net/http", "Request.WithContext Request.Clone", Intrinsic{Behaviour: Same}},

	{"strconv", "Itoa FormatInt FormatUint FormatFloat", Intrinsic{Behaviour: Spell, Width: term.Digits}},
	{"strconv", "Quote FormatBool", Intrinsic{Behaviour: Spell, Width: term.Fixed}},
	{"time", "Time.Format Time.String", Intrinsic{Behaviour: Spell, Width: term.Fixed}},
	{"github.com/google/uuid github.com/gofrs/uuid", "UUID.String", Intrinsic{Behaviour: Spell, Width: term.Fixed}},
	{"net/url", "QueryEscape PathEscape Values.Encode", Intrinsic{Behaviour: Spell, Width: term.Escaped}},
	{"encoding/base64 encoding/base32", "Encoding.EncodeToString", Intrinsic{Behaviour: Spell, At: 1, Width: term.Escaped}},
	{"encoding/hex", "EncodeToString", Intrinsic{Behaviour: Spell, Width: term.Hex}},
	{"strconv", "AppendInt AppendUint AppendFloat", Intrinsic{Behaviour: AppendSpelled, At: 1, Width: term.Digits}},
	{"strconv", "AppendQuote AppendBool", Intrinsic{Behaviour: AppendSpelled, At: 1, Width: term.Fixed}},
	{"encoding/binary", "AppendUvarint AppendVarint", Intrinsic{Behaviour: AppendSpelled, At: 1, Width: term.Fixed}},
	{"encoding/binary", byteOrders("AppendUint16 AppendUint32 AppendUint64"), Intrinsic{Behaviour: AppendSpelled, At: 2, Width: term.Fixed}},
	{"encoding/binary", byteOrders("PutUint16 PutUint32 PutUint64"), Intrinsic{Behaviour: PutSpelled, At: 2, Width: term.Fixed}},
	{"encoding/binary", "PutUvarint PutVarint", Intrinsic{Behaviour: PutSpelled, At: 1, Width: term.Fixed}},
	{"encoding/binary", byteOrders("Uint64"), Intrinsic{Behaviour: Same, At: 1}},

	{"fmt", "Sprintf", Intrinsic{Behaviour: Sprintf}},
	{"fmt", "Appendf Fprintf", Intrinsic{Behaviour: Sprintf, At: 1}},
	{"fmt", "Sprint", Intrinsic{Behaviour: Sprint}},
	{"fmt", "Append Fprint", Intrinsic{Behaviour: Sprint, At: 1}},
	{"fmt", "Sprintln", Intrinsic{Behaviour: Sprint, Text: "\n"}},
	{"fmt", "Appendln Fprintln", Intrinsic{Behaviour: Sprint, At: 1, Text: "\n"}},
	{"strings bytes", "Join", Intrinsic{Behaviour: Join}},
	{"path path/filepath", "Join", Intrinsic{Behaviour: JoinPath}},

	{"strings", methods("Builder", "Write WriteString WriteByte WriteRune"), Intrinsic{Behaviour: Write, At: 1}},
	{"bytes", methods("Buffer", "Write WriteString WriteByte WriteRune ReadFrom"), Intrinsic{Behaviour: Write, At: 1}},
	{"io", "WriteString Copy Writer.Write StringWriter.WriteString", Intrinsic{Behaviour: Write, At: 1}},
	{"hash/maphash github.com/cespare/xxhash", "Hash.Write Hash.WriteString Hash.WriteByte Digest.Write Digest.WriteString", Intrinsic{Behaviour: Write, At: 1}},
	{"encoding/binary", "Write", Intrinsic{Behaviour: Write, At: 2, Width: term.Fixed}},
	{"strings bytes hash hash/maphash github.com/cespare/xxhash", "Builder.Reset Buffer.Reset Hash.Reset Digest.Reset", Intrinsic{Behaviour: Reset}},
	{"strings bytes", "Builder.String Buffer.String Buffer.Bytes", Intrinsic{Behaviour: Contents}},
	{"bytes", "NewBuffer NewBufferString", Intrinsic{Behaviour: NewBuffer}},
	{
		"crypto/sha256 crypto/sha1 crypto/sha512 crypto/md5 crypto/sha3 hash/fnv hash/crc32 hash/crc64 hash/adler32 github.com/cespare/xxhash",
		"New New224 New256 New384 New512 New32 New32a New64 New64a New128 New128a NewIEEE", Intrinsic{Behaviour: NewBuffer, At: -1},
	},
	{"crypto/hmac", "New", Intrinsic{Behaviour: NewBuffer, At: 1, Width: term.Fixed}},
	{"hash", "Hash.Sum", Intrinsic{Behaviour: Sum}},
	{"hash", "Hash32.Sum32", Intrinsic{Behaviour: Sum, Bits: 32}},
	{"hash hash/maphash github.com/cespare/xxhash", "Hash64.Sum64 Hash.Sum64 Digest.Sum64 Digest.Sum", Intrinsic{Behaviour: Sum, Bits: 64}},
	{"crypto/sha256 crypto/sha1 crypto/sha512 crypto/md5 crypto/sha3 golang.org/x/crypto/blake2b", "Sum Sum224 Sum256 Sum384 Sum512", Intrinsic{Behaviour: Hash}},
	{"hash/crc32 hash/adler32 github.com/spaolacci/murmur3", "Checksum ChecksumIEEE Sum32", Intrinsic{Behaviour: Hash, Bits: 32}},
	{"hash/crc64 github.com/cespare/xxhash github.com/spaolacci/murmur3 github.com/zeebo/xxh3", "Checksum Sum64 Sum64String Hash HashString", Intrinsic{Behaviour: Hash, Bits: 64}},
	{"hash/maphash", "String Bytes Comparable", Intrinsic{Behaviour: Hash, At: 1, Bits: 64}},

	{"reflect", "DeepEqual", Intrinsic{Behaviour: Equal}},
	{"bytes slices strings crypto/hmac time", "Equal EqualFold Time.Equal", Intrinsic{Behaviour: Equal}},
	{"time", "Time.Before", Intrinsic{Behaviour: Before}},
	{"time", "Time.After", Intrinsic{Behaviour: After}},
	{"errors github.com/pkg/errors github.com/cockroachdb/errors", "Is", Intrinsic{Behaviour: IsError}},
	{"errors fmt github.com/pkg/errors google.golang.org/grpc/status", "New Errorf Error", Intrinsic{Behaviour: NewError}},
	{"github.com/pkg/errors", "Wrap Wrapf WithStack WithMessage WithMessagef", Intrinsic{Behaviour: Same}},
	{"time", "Now Since Until", Intrinsic{Behaviour: Clock}},
	{"crypto/rand math/rand", "Text Read Int Intn IntN Int63 Int64 Int31 Uint32 Uint64", Intrinsic{Behaviour: Random}},
	{
		"github.com/google/uuid github.com/gofrs/uuid github.com/satori/go.uuid github.com/rs/xid github.com/oklog/ulid github.com/lithammer/shortuuid",
		"New NewString NewRandom NewV4 NewV7 NewUUID Make", Intrinsic{Behaviour: Random},
	},

	{"context", "Context.Value", Intrinsic{Behaviour: ContextValue, At: 1}},
	{"google.golang.org/grpc/metadata", "ValueFromIncomingContext", Intrinsic{Behaviour: ContextValue, At: 1}},
	{"net/http", "Request.Context", Intrinsic{Behaviour: NewContext}},
	{"context", "Background TODO WithCancel WithTimeout WithDeadline WithoutCancel Context.Done Context.Err", Intrinsic{Behaviour: NewContext}},
	{"net/http net/url", "Header.Get Header.Values Values.Get Values.Has", Intrinsic{Behaviour: Lookup, At: 1}},
	{"net/http net/url", "Header.Set Header.Add Values.Set Values.Add", Intrinsic{Behaviour: Assign, At: 1}},
	{"net/http net/url", "Header.Del Values.Del", Intrinsic{Behaviour: Unassign, At: 1}},
	{"net/url", "URL.String", Intrinsic{Behaviour: Part}},
	{"net/url", "URL.RequestURI", Intrinsic{Behaviour: Part, Text: "Path?RawQuery"}},
	{"net/url", "URL.Query", Intrinsic{Behaviour: Part, Text: "RawQuery"}},
	{"net/url", "URL.EscapedPath", Intrinsic{Behaviour: Part, Text: "Path"}},
	{"net/http", "Request.FormValue", Intrinsic{Behaviour: Part, At: 1, Text: "URL.RawQuery"}},
	{"net/http", "Request.PathValue", Intrinsic{Behaviour: Part, At: 1, Text: "URL.Path"}},
	{"net/http", "Request.Cookie", Intrinsic{Behaviour: Part, At: 1, Text: "Header.Cookie"}},
	{"net/http", "Request.BasicAuth", Intrinsic{Behaviour: Part, Text: "Header.Authorization"}},
	{"github.com/gin-gonic/gin github.com/labstack/echo", methods("Context", "Query DefaultQuery GetQuery QueryArray QueryParam"), Intrinsic{Behaviour: Part, At: 1, Text: "Request.URL.RawQuery"}},
	{"github.com/gin-gonic/gin github.com/labstack/echo", "Context.Param", Intrinsic{Behaviour: Part, At: 1, Text: "Request.URL.Path"}},
	{"github.com/gin-gonic/gin", "Context.GetHeader", Intrinsic{Behaviour: Part, At: 1, Text: "Request.Header"}},
	{"github.com/labstack/echo", "Context.Request", Intrinsic{Behaviour: Part, Text: "Request"}},
	{"github.com/labstack/echo", "Context.QueryString Context.QueryParams", Intrinsic{Behaviour: Part, Text: "Request.URL.RawQuery"}},
	{"github.com/gofiber/fiber", methods("Ctx", "Query QueryInt QueryBool"), Intrinsic{Behaviour: Part, At: 1, Text: "Request.URL.RawQuery"}},
	{"github.com/gofiber/fiber", methods("Ctx", "Params ParamsInt"), Intrinsic{Behaviour: Part, At: 1, Text: "Request.URL.Path"}},
	{"github.com/gofiber/fiber", "Ctx.Get", Intrinsic{Behaviour: Part, At: 1, Text: "Request.Header"}},
	{"github.com/gofiber/fiber", "Ctx.Path", Intrinsic{Behaviour: Part, Text: "Request.URL.Path"}},
	{"github.com/gofiber/fiber", "Ctx.OriginalURL", Intrinsic{Behaviour: Part, Text: "Request.URL"}},
	{"github.com/gofiber/fiber", "Ctx.Queries", Intrinsic{Behaviour: Part, Text: "Request.URL.RawQuery"}},
	{"github.com/gofiber/fiber", "Ctx.Request Ctx.Context", Intrinsic{Behaviour: Part, Text: "Request"}},
	{"github.com/gin-gonic/gin github.com/labstack/echo github.com/gofiber/fiber", methods("Context", "Bind ShouldBind BindQuery ShouldBindQuery") + " Ctx.QueryParser", Intrinsic{Behaviour: Bind, At: 1, Text: "Request.URL.RawQuery"}},
	{"github.com/gin-gonic/gin github.com/gofiber/fiber", methods("Context", "BindJSON ShouldBindJSON") + " Ctx.BodyParser", Intrinsic{Behaviour: Bind, At: 1, Text: "Request.Body"}},
	{"github.com/gin-gonic/gin", "Context.Next", Intrinsic{Behaviour: Serve}},
	{"github.com/gofiber/fiber", "Ctx.UserContext", Intrinsic{Behaviour: NewContext}},

	{"sort slices", "Sort Stable Slice SliceStable Strings Ints SortFunc SortStableFunc Reverse Delete DeleteFunc Compact CompactFunc", Intrinsic{Behaviour: Reorder}},
	{"maps", "Copy DeleteFunc", Intrinsic{Behaviour: Reorder}},
	{"github.com/gomodule/redigo/redis github.com/garyburd/redigo/redis", "Args.Add Args.AddFlat", Intrinsic{Behaviour: Extend, At: 1}},
	{"container/list", "List.PushFront List.PushBack", Intrinsic{Behaviour: Box, At: 1}},
	{"sync", "Mutex.Lock RWMutex.Lock", Intrinsic{Behaviour: Lock}},
	{"sync", "Mutex.Unlock RWMutex.Unlock", Intrinsic{Behaviour: Unlock}},
	{"os log", "Exit Fatal Fatalf Fatalln Panic Panicf", Intrinsic{Behaviour: Exit}},
	{"time context", "AfterFunc", Intrinsic{Behaviour: Later, At: 1}},
	{"context", "WithValue", Intrinsic{Behaviour: WithValue, At: 1}},
	{"slices", "Concat", Intrinsic{Behaviour: Chain}},
	{"sync/atomic", "Pointer.Load Value.Load", Intrinsic{Behaviour: Load}},
	{"sync", "RWMutex.RLock RWMutex.RUnlock WaitGroup.Add WaitGroup.Done WaitGroup.Wait Pool.Put", Intrinsic{Behaviour: Inert}},
	{"strings bytes", "Builder.Grow Buffer.Grow", Intrinsic{Behaviour: Inert}},
	{"compress/gzip compress/zlib bufio io", "Writer.Close Writer.Flush Closer.Close", Intrinsic{Behaviour: Inert}},
	{"fmt", "Print Printf Println", Intrinsic{Behaviour: Inert}},
}

// codecs have their packages. Kubernetes' YAML is converted from JSON, and obeys its tags.
var codecs = map[string]string{
	"json":     "encoding/json encoding/json/jsontext github.com/go-json-experiment/json github.com/segmentio/encoding/json github.com/goccy/go-json github.com/json-iterator/go github.com/bytedance/sonic sigs.k8s.io/yaml",
	"gob":      "encoding/gob",
	"msgpack":  "github.com/vmihailenco/msgpack",
	"protobuf": "google.golang.org/protobuf/proto google.golang.org/protobuf/encoding/protojson github.com/golang/protobuf/proto github.com/gogo/protobuf/proto",
	"xml":      "encoding/xml",
	"yaml":     "gopkg.in/yaml go.yaml.in/yaml github.com/goccy/go-yaml",
	"cbor":     "github.com/fxamacker/cbor",
}

var codecRows = map[string]Intrinsic{
	"Marshal MarshalIndent MarshalToString MarshalString":                                {Behaviour: Encode},
	"API.Marshal API.MarshalToString MarshalOptions.Marshal EncMode.Marshal":             {Behaviour: Encode, At: 1},
	"Unmarshal UnmarshalFromString UnmarshalString":                                      {Behaviour: Decode},
	"API.Unmarshal API.UnmarshalFromString UnmarshalOptions.Unmarshal DecMode.Unmarshal": {Behaviour: Decode, At: 1},
	"MarshalWrite MarshalEncode":                                                         {Behaviour: EncodeTo, At: 1},
	"UnmarshalRead UnmarshalDecode":                                                      {Behaviour: DecodeFrom, At: 1},
	"NewEncoder NewDecoder":                                                              {Behaviour: NewStream},
	"Encoder.Encode":                                                                     {Behaviour: EncodeTo, At: 1},
	"Decoder.Decode":                                                                     {Behaviour: DecodeFrom, At: 1},
}

// wireMethods are what some protobuf generators write out for each message, at great length.
var wireMethods = map[string]*Intrinsic{
	"Marshal": {Behaviour: Encode, Text: "protobuf"}, "MarshalVT": {Behaviour: Encode, Text: "protobuf"},
	"Unmarshal": {Behaviour: DecodeSelf, At: 1, Text: "protobuf"}, "UnmarshalVT": {Behaviour: DecodeSelf, At: 1, Text: "protobuf"},
	"MarshalToSizedBuffer": {Behaviour: Inert}, "MarshalToSizedBufferVT": {Behaviour: Inert},
}

// WireMethod returns what a protobuf message's method does, if it is part of its codec.
func WireMethod(method string) *Intrinsic { return wireMethods[method] }

func methods(receiver, names string) string {
	return receiver + "." + strings.Join(strings.Fields(names), " "+receiver+".")
}

func byteOrders(names string) string {
	return methods("bigEndian", names) + " " + methods("littleEndian", names)
}

var intrinsics = indexIntrinsics()

func indexIntrinsics() map[name]*Intrinsic {
	index := map[name]*Intrinsic{}
	add := func(packages, names string, intrinsic Intrinsic) {
		for path := range strings.FieldsSeq(packages) {
			for full := range strings.FieldsSeq(names) {
				receiver, method, isMethod := strings.Cut(full, ".")
				if !isMethod {
					receiver, method = "", full
				}
				index[name{path, receiver, method}] = &intrinsic
			}
		}
	}
	for _, r := range intrinsicRows {
		add(r.packages, r.names, r.intrinsic)
	}
	for codec, packages := range codecs {
		for names, intrinsic := range codecRows {
			intrinsic.Text = codec
			add(packages, names, intrinsic)
		}
	}
	return index
}

// KnownCall returns what a well-known function does, or nil.
func KnownCall(callee *ir.Symbol) *Intrinsic {
	return intrinsics[name{callee.Pkg, callee.Owner, callee.Name}]
}
