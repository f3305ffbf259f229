package catalog

import (
	"regexp"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// databases are the clients whose calls are read by method and statement, and not by a guess from the name.
var databases = []string{
	"database/sql", "github.com/jmoiron/sqlx", "github.com/jackc/pgx", "gorm.io/gorm", "github.com/jinzhu/gorm",
	"xorm.io/xorm", "github.com/go-xorm/xorm", "github.com/uptrace/bun", "go.mongodb.org/mongo-driver",
	"go.etcd.io/bbolt", "github.com/boltdb/bolt", "github.com/dgraph-io/badger", "github.com/cockroachdb/pebble", "github.com/syndtr/goleveldb",
}

// IsDatabase reports whether the package is a database client.
func IsDatabase(path string) bool { return under(path, databases) }

func under(path string, roots []string) bool {
	for _, root := range roots {
		if rest, ok := strings.CutPrefix(path, root); ok && (rest == "" || rest[0] == '/') {
			return true
		}
	}
	return false
}

// TransactionStep returns Begin or Commit if a method of that name is one, else zero.
func TransactionStep(method string) model.Action {
	switch method {
	case "Begin", "BeginTx", "Beginx", "BeginTxx", "MustBegin":
		return model.Begin
	case "Commit":
		return model.Commit
	}
	return 0
}

var writeStatement = regexp.MustCompile("(?is)^\\s*(?:--[^\n]*\n\\s*)*(insert\\s+(?:\\w+\\s+)*?into|replace\\s+into|update|delete\\s+from)\\s+[`\"]?([\\w.]+)")

// assignments tells a statement from a message such as "update failed".
var assignments = regexp.MustCompile(`^\s*UPDATE|(?i)\sset\s`)

var upsert = regexp.MustCompile(`(?i)\bdo\s+update\b|\bon\s+duplicate\s+key\b|^\s*(replace|insert\s+or\s+replace)\b`)

// Statement returns Create or Update, and the table, if the text starts an SQL statement that writes.
func Statement(text string) (model.Action, string) {
	match := writeStatement.FindStringSubmatch(text)
	switch {
	case match == nil, strings.EqualFold(match[1], "update") && !assignments.MatchString(text):
		return 0, ""
	case strings.HasPrefix(strings.ToLower(match[1]), "insert") && !upsert.MatchString(text):
		return model.Create, strings.ToLower(match[2])
	}
	return model.Update, strings.ToLower(match[2])
}

// WriteVerb returns Create or Update if a method of that name changes its source, else zero.
func WriteVerb(words []string) model.Action {
	switch {
	case CreateVerbs.Starts(words):
		return model.Create
	case UpdateVerbs.Starts(words):
		return model.Update
	}
	return 0
}
