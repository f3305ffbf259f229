package diskcache

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func open(t *testing.T) Cache {
	t.Setenv(Variable, t.TempDir())
	return Open()
}

// hit reports whether the cache had the value for name, which it has afterwards.
func hit(t *testing.T, c Cache, name string) bool {
	t.Helper()
	want, found := strings.Repeat(name, 1000), true
	got, err := Get(c, KeyOf(name), func() (string, error) { found = false; return want, nil })
	if got != want || err != nil {
		t.Errorf("%s: got %.20q, %v", name, got, err)
	}
	return found
}

func path(c Cache, name string) string {
	return filepath.Join(c.dir, KeyOf(c.build, KeyOf(name).String()).String())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWhatIsKept(t *testing.T) {
	c := open(t)
	if hit(t, c, "a") || !hit(t, c, "a") || hit(t, c, "b") || hit(t, Cache{c.dir, "another build"}, "a") {
		t.Error("want a hit for the same key and build only")
	}
	if _, err := Get(c, KeyOf("c"), func() (string, error) { return "wrong", errors.New("failed") }); err == nil || hit(t, c, "c") {
		t.Error("a failure was kept")
	}
	if KeyOf("ab", "c") == KeyOf("a", "bc") {
		t.Error("parts run together")
	}
	for _, dir := range []string{"off", filepath.Join(path(c, "a"), "below a file")} {
		t.Setenv(Variable, dir)
		if hit(t, Open(), "a"); hit(t, Open(), "a") {
			t.Errorf("%s kept an entry", dir)
		}
	}
}

func TestADamagedEntryIsReplaced(t *testing.T) {
	c := open(t)
	hit(t, c, "a")
	hit(t, c, "b")
	whole, errA := os.ReadFile(path(c, "a"))
	other, errB := os.ReadFile(path(c, "b"))
	must(t, errors.Join(errA, errB))
	for name, content := range map[string]string{
		"empty": "", "cut short": string(whole[:100]), "one byte changed": string(whole[:len(whole)-1]) + "x", "another's": string(other),
	} {
		must(t, os.WriteFile(path(c, "a"), []byte(content), 0o600))
		if hit(t, c, "a") || !hit(t, c, "a") {
			t.Errorf("%s: want a miss and then a hit", name)
		}
	}
}

func TestReadersWritersAndRemoversAtOnce(t *testing.T) {
	c := open(t)
	var running sync.WaitGroup
	for range 8 {
		running.Go(func() {
			for range 50 {
				hit(t, c, "a")
				_ = os.Remove(path(c, "a"))
			}
		})
	}
	running.Wait()
}

func TestTrim(t *testing.T) {
	c := open(t)
	setAge := func(file string, age time.Duration) { must(t, os.Chtimes(file, time.Time{}, time.Now().Add(-age))) }
	foreign := filepath.Join(c.dir, "notes.txt")
	must(t, os.WriteFile(foreign, nil, 0o600))
	setAge(foreign, 2*maxAge)
	for name, age := range map[string]time.Duration{"unused": 2 * maxAge, "used again": 2 * maxAge, "huge": 2 * time.Hour, "beyond it": 3 * time.Hour} {
		hit(t, c, name)
		if name == "huge" {
			must(t, os.Truncate(path(c, name), maxSize))
		}
		setAge(path(c, name), age)
	}
	hit(t, c, "used again")
	c.Trim()
	if _, err := os.Stat(foreign); err != nil || age(path(c, "huge")) < maxAge || hit(t, c, "unused") || hit(t, c, "beyond it") || !hit(t, c, "used again") {
		t.Errorf("want only the entry in use and the foreign file to stay: %v", err)
	}

	setAge(path(c, "unused"), 2*maxAge)
	if c.Trim(); !hit(t, c, "unused") {
		t.Error("it was trimmed twice in an hour")
	}
}
