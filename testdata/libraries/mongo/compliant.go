package mongo

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"
)

func (s *Site) Retitle(ctx context.Context, id, title string) error {
	if _, err := s.db.Collection("articles").UpdateOne(ctx, bson.M{"_id": id}, bson.M{"$set": bson.M{"title": title}}); err != nil {
		return err
	}
	s.titles.Remove("article:public:" + id)
	return nil
}

// No entry holds the column.
func (s *Site) CountView(ctx context.Context, id string) error {
	_, err := s.db.Collection("articles").UpdateByID(ctx, id, bson.D{{Key: "$inc", Value: bson.D{{Key: "views", Value: 1}}}})
	return err
}
