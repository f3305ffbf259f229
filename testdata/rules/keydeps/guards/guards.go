package guards

import (
	"context"
	"io"
	"net/http"
	"os"
	"time"

	"example.com/rules/internal/kv"
)

type Client struct {
	http  *http.Client
	cache kv.Cache
}

// The viewer only refuses, and the retries and the trace only say how to fetch.
func (c *Client) Forecast(ctx context.Context, viewer, city, requestID string, retries int) (body []byte, err error) {
	if viewer == "" {
		return nil, os.ErrPermission
	}
	if body, err = c.cache.Get(ctx, "forecast:public:"+city); err == nil {
		return body, nil
	}
	for range retries {
		if body, err = c.fetch(ctx, city, requestID); err == nil {
			return body, c.cache.Set(ctx, "forecast:public:"+city, body, time.Hour)
		}
	}
	return nil, err
}

func (c *Client) fetch(ctx context.Context, city, requestID string) ([]byte, error) {
	req, _ := http.NewRequestWithContext(ctx, http.MethodGet, "https://weather.example/"+city, nil)
	req.Header.Set("X-Request-Id", requestID)
	resp, err := c.http.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	return io.ReadAll(resp.Body)
}
