package mongo

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"
)

func (s *Site) RetitleAndForget(ctx context.Context, id, title string) error {
	_, err := s.db.Collection("articles").UpdateOne(ctx, bson.M{"_id": id}, bson.M{"$set": bson.M{"title": title}}) // want `invalidation: .*articles.title.*"article:public:{id}"`
	return err
}

func (s *Site) DeleteAndForget(ctx context.Context, id string) error {
	_, err := s.db.Collection("articles").DeleteOne(ctx, bson.M{"_id": id}) // want `invalidation: .*articles.*"article:public:{id}"`
	return err
}

func (s *Site) ReplaceAndForget(ctx context.Context, id string) error {
	_, err := s.db.Collection("articles").ReplaceOne(ctx, bson.M{"_id": id}, Article{ID: id}) // want `invalidation: .*articles.*"article:public:{id}"`
	return err
}
