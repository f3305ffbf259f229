package naming

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/sqltext"
)

var builtIn = NewVocabulary(nil, nil, nil)

// field takes "Owner.Name".
func field(name string, t *ir.Type) *ir.Symbol {
	owner, name, _ := strings.Cut(name, ".")
	return &ir.Symbol{Pkg: "example.com/site", Owner: owner, Name: name, Type: t}
}

func isScope(text string) bool { return builtIn.Scope(text) != "" }

func isVersion(name string) bool { return IsRecordVersion(field(name, ir.IntType)) }

func isEditorial(name string) bool { return builtIn.Secret(field(name, ir.StringType)) == Editorial }

func acts(action catalog.Action) func(string) bool {
	return func(method string) bool { return StoreVerb(method) == Verb{Action: action} }
}

func writes(want sqltext.Verb) func(string) bool {
	return func(method string) bool {
		verb, ok := WriteVerb(method)
		return ok && verb == want
	}
}

// Each list has names that its test accepts, and names that it refuses.
var lists = []struct {
	list    wordSet
	test    func(string) bool
	yes, no string
}{
	{publicScopes, IsPublic, "public anonymous", "publication admin"},
	{privilegedScopes, IsPrivileged, "admin staff", "administrative user"},
	{readerScopes, isScope, "tenantID page:user: locale", "article: organic"},
	{siteWideWords, IsSiteWide, "settings: feature_flags", "article: website"},
	{visibilityWords, IsVisibility, "IsPublic PublishedAt Draft", "PublicKey Title"},
	{editorialBy, isEditorial, "A.EditorNote A.InternalComments", "A.Note A.ReleaseNotes"},
	{editorialWhat, isEditorial, "A.StaffMemo A.AdminRemarks", "A.EditorName A.AdminNoteTitle"},
	{credentialWords, IsCredential, "Password APIKey accessToken PasswordHash", "TokenType Key"},
	{harmlessWords, IsCredential, "RefreshToken", "NextPageToken HasPassword EncryptedSecret"},
	{versionWords, isVersion, "Article.Version Article.ETag Article.Revision", "Article.VersionName Article.Count"},
	{versionPrefixes, isVersion, "Pod.ResourceVersion Card.SourceVersion", "Card.GoVersion"},
	{softwareWords, isVersion, "Order.Version", "Plugin.Version FileHeader.Version"},
	{modTimeWords, IsModTime, "ModTime LastModified", "CreatedAt"},
	{updatedWords, TellsVersion, "UpdatedAt update_time", "UpdatedBy CreatedAt apiVersion"},
	{cacheWords, NamesCache, "userCache LRU", "cachet repository"},
	{remoteWords, NamesRemote, "RedisStore memcached", "lru redistribute"},
	{storeVerbs[catalog.Get], acts(catalog.Get), "Get Load", "Getter Set"},
	{storeVerbs[catalog.Set], acts(catalog.Set), "Set Put", "Settle Get"},
	{storeVerbs[catalog.Evict], acts(catalog.Evict), "Del Invalidate", "Deliver DeleteAll"},
	{storeVerbs[catalog.Flush], acts(catalog.Flush), "Purge Clear", "Delete"},
	{storeVerbs[catalog.Touch], func(method string) bool { return StoreVerb(method).Variant == catalog.Counts }, "Incr DecrBy", "Include"},
	{qualifiers, func(method string) bool { return StoreVerb(method).Noun == "" }, "GetString SetWithTTL GetOrLoad", "GetUser"},
	{writeVerbs[sqltext.Insert], writes(sqltext.Insert), "CreateUser Insert", "Address FindUser"},
	{writeVerbs[sqltext.Update], writes(sqltext.Update), "Save UpdateTitle", "UpdatedSince Settings"},
	{writeVerbs[sqltext.Delete], writes(sqltext.Delete), "DeleteUser Remove", "ListDeleted"},
	{announceVerbs, Announces, "Publish NotifyChanged", "Published CanSend"},
	{transactionWords, RunsTransaction, "WithTx RunInTransaction", "WithContext"},
	{copyWords, Copies, "Clone DeepCopy", "Copyright"},
	{concealingWords, Conceals, "HashPassword Redact", "Summary Format"},
	{identityWords, func(name string) bool { return IsIdentity(name, "Article") }, "ID ArticleID UUID", "AuthorID Valid"},
	{expiryWords, IsExpiry, "ExpiresIn NotAfter", "IssuedAt"},
	{incidentalWords, IsIncidental, "timeout RequestID userAgent", "userID locale"},
	{replayWords, IsReplayKey, "idempotency:{key}", "payment:{id}"},
}

func TestEachListDecidesItsNames(t *testing.T) {
	for _, c := range lists {
		wrong := func() []string {
			return append(slices.DeleteFunc(strings.Fields(c.yes), c.test),
				slices.DeleteFunc(strings.Fields(c.no), func(name string) bool { return !c.test(name) })...)
		}
		if names := wrong(); len(names) > 0 {
			t.Errorf("%q are misjudged", names)
		}
		saved := maps.Clone(c.list)
		clear(c.list)
		if len(wrong()) == 0 {
			t.Errorf("%q and %q do not need their list", c.yes, c.no)
		}
		maps.Copy(c.list, saved)
	}
}

func TestEveryListIsTested(t *testing.T) {
	tested := map[string]bool{}
	for _, c := range lists {
		tested[fmt.Sprint(c.list)] = true
	}
	files, _ := filepath.Glob("*.go") // the pattern is well formed
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for n := range ast.Preorder(file) {
			call, ok := n.(*ast.CallExpr)
			if !ok || fmt.Sprint(call.Fun) != "words" {
				continue
			}
			if list, ok := call.Args[0].(*ast.BasicLit); ok && !tested[fmt.Sprint(words(strings.Trim(list.Value, "`\"")))] {
				t.Errorf("%s: no test needs the list %s", name, list.Value)
			}
		}
	}
}

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"": "", "userIDs": "user ids", "user_ids": "user ids", "HTTPServer": "http server", "IDsByName": "ids by name",
		"page:v2:{id}": "page v id", "ÉtéÜber": "été über",
	} {
		if got := strings.Join(Split(text), " "); got != want {
			t.Errorf("Split(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestTheUsersWords(t *testing.T) {
	v := NewVocabulary([]string{"shopFront"}, []string{"site.User.Email"}, []string{"Seq"})
	tagged := field("User.Salary", ir.IntType)
	tagged.Tag = `json:"salary" cachevet:"scope, forbidden"`
	for name, holds := range map[string]bool{
		"a scope of two words":  v.Scope("shop_front:") == "shopfront",
		"a listed field":        v.Secret(field("User.Email", ir.StringType)) == Forbidden,
		"another type's field":  v.Secret(field("SuperUser.Email", ir.StringType)) == NoSecret,
		"a tagged field":        v.Secret(tagged) == Forbidden,
		"a number is no secret": v.Secret(field("User.Token", ir.IntType)) == NoSecret,
		"a listed version":      v.IsDeclaredVersion(field("Row.Seq", ir.IntType)) && !v.IsDeclaredVersion(field("Row.NextSeq", ir.IntType)),
	} {
		if !holds {
			t.Errorf("wrong for %s", name)
		}
	}
}
