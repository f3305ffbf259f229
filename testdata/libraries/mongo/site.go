// Package mongo reads and writes through MongoDB's driver.
package mongo

import (
	"context"

	lru "github.com/hashicorp/golang-lru/v2"
	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
)

type Article struct {
	ID    string `bson:"_id"`
	Title string `bson:"title"`
	Views int    `bson:"views"`
}

type Site struct {
	db     *mongo.Database
	titles *lru.Cache[string, string]
}

func (s *Site) Title(ctx context.Context, id string) (string, error) {
	key := "article:public:" + id
	if title, ok := s.titles.Get(key); ok {
		return title, nil
	}
	var a Article
	if err := s.db.Collection("articles").FindOne(ctx, bson.M{"_id": id}).Decode(&a); err != nil {
		return "", err
	}
	s.titles.Add(key, a.Title)
	return a.Title, nil
}
