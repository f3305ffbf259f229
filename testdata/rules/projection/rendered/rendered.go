package rendered

import (
	"bytes"
	"context"
	"sync"
	"text/template"
	"time"

	"example.com/rules/internal/kv"
	"example.com/rules/internal/shop"
)

var (
	page      = template.Must(template.New("").Parse("{{.Name}} {{.Note}}"))
	htmlCache sync.Map
)

func Render(s shop.Supplier) {
	var out bytes.Buffer
	_ = page.Execute(&out, map[string]string{"Name": s.Name, "Note": s.InternalNote})
	htmlCache.Store("full:public:"+s.ID, out.String()) // want `projection: .*InternalNote`
}

type Usage struct {
	Model                 string
	TokenCount, MaxTokens int
	HasPassword           bool
	PasswordChangedAt     time.Time
	SecretName, TokenURL  string
}

func Harmless(ctx context.Context, c kv.Cache, id string, u Usage) error {
	return kv.SetJSON(ctx, c, "usage:user:"+id, u)
}
