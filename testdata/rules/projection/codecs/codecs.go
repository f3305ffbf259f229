package codecs

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"example.com/rules/internal/kv"
)

type Order struct {
	ID           string
	AdminComment string `json:"-"`
}

type Refund struct {
	ID     string
	margin int `cachevet:"forbidden"`
}

type Claim struct{ ID, AdminComment string }

func (c Claim) MarshalJSON() ([]byte, error) { return json.Marshal(map[string]string{"id": c.ID}) }

var orderCache sync.Map

func AsJSON(ctx context.Context, c kv.Cache, o Order, r Refund, cl Claim) error {
	return errors.Join(
		kv.SetJSON(ctx, c, "order:public:"+o.ID, o),
		kv.SetJSON(ctx, c, "refund:public:"+r.ID, r),
		kv.SetJSON(ctx, c, "claim:public:"+cl.ID, cl),
	)
}

func AsGob(ctx context.Context, c kv.Cache, o Order) error {
	var buf bytes.Buffer
	if err := gob.NewEncoder(&buf).Encode(o); err != nil {
		return err
	}
	return c.Set(ctx, "gob:public:"+o.ID, buf.Bytes(), time.Hour) // want `projection: .*AdminComment`
}

func InProcess(o *Order) {
	orderCache.Store("order:public:"+o.ID, o) // want `projection: .*AdminComment`
}
