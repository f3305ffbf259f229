package jobs

import (
	"fmt"
	"io"

	"example.com/rules/internal/mem"
)

type Progress struct{ Done, Total int }

var progressCache mem.Cache[string, Progress]

func Export(job string, rows []string, w io.Writer) {
	for i, row := range rows {
		fmt.Fprintln(w, row)
		progressCache.Set("export:"+job, Progress{i + 1, len(rows)})
	}
}

func Status(job string) (Progress, error) {
	p, ok := progressCache.Get("export:" + job)
	if !ok {
		return p, fmt.Errorf("unknown job %q", job)
	}
	return p, nil
}
