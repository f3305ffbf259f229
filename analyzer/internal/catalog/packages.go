package catalog

import (
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/ir"
)

func under(path string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool {
		rest, ok := strings.CutPrefix(path, root)
		return ok && (rest == "" || rest[0] == '/')
	})
}

// IsStandard reports whether a package that is not the program's own belongs to the standard library or its extensions.
func IsStandard(path string) bool {
	host, _, _ := strings.Cut(path, "/")
	return !strings.Contains(host, ".") || host == "golang.org"
}

// DoesIO reports whether calls into the package reach outside the process.
func DoesIO(path string) bool {
	return path == "net" || IsDatabase(path) ||
		under(path, "os", "net/http", "net/rpc", "net/smtp", "io/fs", "io/ioutil", "syscall", "crypto/tls", "google.golang.org/grpc")
}

// OnlyReports reports whether the package's calls log, trace or count, and so give nothing to a reader.
func OnlyReports(path string) bool {
	return under(path, "log", "runtime/debug", "go.uber.org/zap", "github.com/sirupsen/logrus", "github.com/rs/zerolog",
		"github.com/go-logr", "k8s.io/klog", "github.com/golang/glog", "github.com/go-kit/log", "github.com/hashicorp/go-hclog",
		"github.com/zeromicro/go-zero/core/logx", "go.opentelemetry.io", "go.opencensus.io", "github.com/opentracing",
		"github.com/prometheus/client_golang", "github.com/getsentry/sentry-go")
}

// IsMirror reports whether the package's caches are fed by a watch and never by a reader, whatever they are called.
func IsMirror(path string) bool {
	return under(path, "k8s.io/client-go", "sigs.k8s.io/controller-runtime")
}

// IsTesting reports whether the package is one that tests and their doubles import.
func IsTesting(path string) bool {
	return under(path, "testing", "github.com/stretchr/testify", "go.uber.org/mock", "github.com/golang/mock")
}

// IsLock reports whether the type is a mutex.
func IsLock(t *ir.Type) bool { return t.Is("sync", "Mutex") || t.Is("sync", "RWMutex") }

// IsLive reports whether a dependency's type is a connection, a lock or some other thing that is used, not read.
func IsLive(t *ir.Type) bool {
	t = t.Pointee()
	path := ir.Unversioned(t.Pkg)
	switch {
	case t.Kind == ir.Chan, under(path, "sync", "golang.org/x/time/rate", "golang.org/x/sync"), OnlyReports(path), IsStoreType(t):
		return true
	case t.Kind != ir.Struct && t.Kind != ir.Interface:
		return false
	}
	return DoesIO(path) && liveNames[t.Name] || t.Pkg != "" && !IsStandard(path) && strings.HasSuffix(t.Name, "Client")
}

var liveNames = set("DB Tx Stmt Conn ClientConn Pool Client Transport Listener File Engine Session Database Collection IDB")

// IsRequest reports whether the type is an HTTP request, or a framework's context for one.
func IsRequest(t *ir.Type) bool {
	t = t.Pointee()
	return t.Pkg != "" && requestTypes[ir.Unversioned(t.Pkg)] == t.Name
}

var requestTypes = map[string]string{
	"net/http": "Request", "github.com/gin-gonic/gin": "Context", "github.com/labstack/echo": "Context",
	"github.com/gofiber/fiber": "Ctx", "github.com/valyala/fasthttp": "RequestCtx", "github.com/cloudwego/hertz/pkg/app": "RequestContext",
	"github.com/gogf/gf/net/ghttp": "Request",
}

// IsRequestPart reports whether the type is a map that is a part of a request or a response, and so never a store.
func IsRequestPart(t *ir.Type) bool { return t.Is("net/http", "Header") || t.Is("net/url", "Values") }

// GeneratedBodies tells which functions of a generated file are worth reading, given its package's imports.
// The catalog knows ent's builders and protobuf's codecs better than their great length would tell.
func GeneratedBodies(imports []string) func(name string) bool {
	importsFrom := func(roots ...string) bool {
		return slices.ContainsFunc(imports, func(path string) bool { return under(path, roots...) })
	}
	switch {
	case importsFrom(EntPackage):
		return func(string) bool { return false }
	case importsFrom("google.golang.org/protobuf", "github.com/golang/protobuf", "github.com/gogo/protobuf"):
		return func(name string) bool { return strings.HasPrefix(name, "Get") }
	}
	return func(name string) bool { return WireMethod(name) == nil }
}
