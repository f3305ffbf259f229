package catalog

import (
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/sqltext"
)

// EntPackage is imported by the code that ent generates.
const EntPackage = "entgo.io/ent"

// A Database is a client whose queries are built by chains of calls. Any other is read by the SQL that it is given.
type Database struct {
	Name string
	// InPlace is set if a step changes its builder, and does not return a new one.
	InPlace bool
	// terminals are the methods that run a query, with its verbs. Those without any run SQL, or take the verb from
	// the builder's type.
	terminals map[string][]sqltext.Verb
}

func terminals(rows map[string][]sqltext.Verb) map[string][]sqltext.Verb {
	byMethod := map[string][]sqltext.Verb{}
	for methods, verbs := range rows {
		for method := range strings.FieldsSeq(methods) {
			byMethod[method] = verbs
		}
	}
	return byMethod
}

const read, insert, update, remove, define = sqltext.Read, sqltext.Insert, sqltext.Update, sqltext.Delete, sqltext.Define

// The databases.
var (
	GORM = &Database{Name: "GORM", terminals: terminals(map[string][]sqltext.Verb{
		"First Take Last Find FindInBatches FirstOrInit Scan Pluck Count Row Rows": {read},
		"FirstOrCreate": {read, insert}, "Create CreateInBatches": {insert}, "Save": {insert, update},
		"Update Updates UpdateColumn UpdateColumns": {update}, "Delete": {remove}, "AutoMigrate Migrator": {define}, "Exec": {},
	})}
	Xorm = &Database{Name: "xorm", InPlace: true, terminals: terminals(map[string][]sqltext.Verb{
		"Get Find FindAndCount Count Exist Iterate Rows Sum SumInt Sums SumsInt": {read}, "Insert InsertOne InsertMulti": {insert},
		"Update": {update}, "Delete": {remove}, "Sync Sync2": {define}, "Exec Query QueryString QueryInterface": {},
	})}
	Bun = &Database{Name: "bun", InPlace: true, terminals: terminals(map[string][]sqltext.Verb{
		"Scan Exec Rows Count ScanAndCount Exists ExecContext Query QueryContext QueryRow QueryRowContext": {},
	})}
	Squirrel = &Database{Name: "squirrel", terminals: terminals(map[string][]sqltext.Verb{
		"Exec ExecContext Query QueryContext QueryRow QueryRowContext Scan ScanContext": {},
	})}
	Mongo = &Database{Name: "MongoDB", terminals: terminals(map[string][]sqltext.Verb{
		"Find FindOne Aggregate CountDocuments EstimatedDocumentCount Distinct": {read}, "InsertOne InsertMany": {insert},
		"UpdateOne UpdateMany UpdateByID ReplaceOne BulkWrite": {update}, "FindOneAndUpdate FindOneAndReplace": {read, update},
		"DeleteOne DeleteMany": {remove}, "FindOneAndDelete": {read, remove},
	})}
	Ent = &Database{Name: "ent", InPlace: true, terminals: terminals(map[string][]sqltext.Verb{
		"Get GetX First FirstX FirstID Only OnlyX OnlyID All AllX IDs Count CountX Exist ExistX Scan ScanX Strings String Ints Int " +
			"Float64s Bools Save SaveX Exec ExecX ID IDX ExecContext QueryContext": {},
	})}
)

var databases = map[string]*Database{
	"gorm.io/gorm": GORM, "github.com/jinzhu/gorm": GORM, "xorm.io/xorm": Xorm, "github.com/go-xorm/xorm": Xorm,
	"github.com/uptrace/bun": Bun, "github.com/Masterminds/squirrel": Squirrel,
	"go.mongodb.org/mongo-driver/mongo": Mongo,
}

// DatabaseOf returns the client that the package is, if its queries are built by chains of calls.
func DatabaseOf(path string) *Database { return databases[path] }

// IsDatabase reports whether the package belongs to a database's client.
func IsDatabase(path string) bool {
	return databases[path] != nil || under(path, "database/sql", "github.com/jmoiron/sqlx", "github.com/jackc/pgx",
		"github.com/georgysavva/scany", goZeroStores+"sqlx", goZeroStores+"sqlc", "go.etcd.io/bbolt", "github.com/boltdb/bolt",
		"github.com/dgraph-io/badger", "github.com/cockroachdb/pebble", "github.com/syndtr/goleveldb")
}

// builderVerbs tell a verb by a word in the name of a builder's type, as in "UpdateQuery" or "UserDeleteOne".
var builderVerbs = []struct {
	word  string
	verbs []sqltext.Verb
}{
	{"CreateTable", []sqltext.Verb{define}}, {"Column", []sqltext.Verb{define}}, {"Index", []sqltext.Verb{define}},
	{"DropTable", []sqltext.Verb{define}}, {"Upsert", []sqltext.Verb{insert, update}}, {"Merge", []sqltext.Verb{insert, update}},
	{"Update", []sqltext.Verb{update}}, {"Delete", []sqltext.Verb{remove}}, {"Truncate", []sqltext.Verb{remove}},
	{"Insert", []sqltext.Verb{insert}}, {"Create", []sqltext.Verb{insert}},
}

// Terminal reports whether a method runs its builder's query.
func (d *Database) Terminal(method string) bool {
	_, ok := d.terminals[method]
	return ok
}

// Verbs returns what a method does that runs the query of a builder, whose type has the given name.
func (d *Database) Verbs(builder, method string) []sqltext.Verb {
	if verbs := d.terminals[method]; len(verbs) > 0 {
		return verbs
	}
	for _, row := range builderVerbs {
		if strings.Contains(builder, row.word) {
			return row.verbs
		}
	}
	return []sqltext.Verb{read}
}

var entBuilders = strings.Fields("Client Query Select GroupBy CreateBulk Create UpdateOne Update DeleteOne Delete UpsertOne UpsertBulk")

// EntBuilder splits the name of one of ent's types, as "UserUpdateOne" into "User" and "UpdateOne".
func EntBuilder(typeName string) (entity, builder string) {
	for _, builder := range entBuilders {
		if entity, ok := strings.CutSuffix(typeName, builder); ok {
			return entity, builder
		}
	}
	return "", ""
}

// Clause is what a step adds to a query.
type Clause uint8

// The clauses. The clients name them much alike.
const (
	OtherClause Clause = iota
	TableClause
	ModelClause
	JoinClause // a table, SQL, or a field of the model
	ColumnsClause
	SetClause
	WhereClause
	SQLClause
	UpsertClause
	ConnectionClause // picks or sets up a connection
)

var clauses = indexClauses(map[Clause]string{
	TableClause:      "Table TableExpr ModelTableExpr From Into Collection",
	ModelClause:      "Model",
	JoinClause:       "Join Joins InnerJoin InnerJoins LeftJoin RightJoin Preload Relation",
	ColumnsClause:    "Select Column Columns ColumnExpr Cols",
	SetClause:        "Set SetColumn SetMap SetExpr Incr Decr",
	WhereClause:      "Where WhereOr Or And Not In JoinOn Order OrderBy OrderExpr Group GroupBy Having",
	SQLClause:        "Raw NewRaw SQL Prepare PrepareContext Preparex PreparexContext PrepareNamed PrepareNamedContext",
	UpsertClause:     "Clauses On Suffix",
	ConnectionClause: "WithContext Context Session Debug RunWith Conn Stmt StmtContext",
})

func indexClauses(rows map[Clause]string) map[string]Clause {
	byMethod := map[string]Clause{}
	for clause, methods := range rows {
		for method := range strings.FieldsSeq(methods) {
			byMethod[method] = clause
		}
	}
	return byMethod
}

// ClauseOf returns what the step of that name adds.
func ClauseOf(method string) Clause { return clauses[method] }

var (
	// Begins are the methods of any client that start a transaction.
	Begins = set("Begin BeginTx Beginx BeginTxx MustBegin MustBeginTx Tx StartTransaction")
	// Commits are those that commit one.
	Commits = set("Commit CommitTransaction")
	// Transactions run their callback in one.
	Transactions = set("Transaction RunInTx BeginFunc BeginTxFunc WithTransaction Transact TransactCtx")
	// Hooks are the methods of a model that GORM calls after a write.
	Hooks = map[sqltext.Verb][]string{insert: {"AfterCreate", "AfterSave"}, update: {"AfterUpdate", "AfterSave"}, remove: {"AfterDelete"}}
)

// IsTransaction reports whether a value of the type can only be a transaction.
func IsTransaction(t *ir.Type) bool { return t.Pointee().Name == "Tx" }

// ColumnTags are the struct tags that may give a field's column.
var ColumnTags = []string{"db", "bson", "bun", "json"}
