//go:build unix

package servers

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// Postgres is a PostgreSQL server that does not sync to disk.
type Postgres struct {
	process
	// URL connects to the server as its superuser.
	URL string
}

// StartPostgres starts a server. PostgreSQL refuses to run as root, so root
// runs it as the user nobody.
func StartPostgres() (*Postgres, error) {
	bin, err := postgresBin()
	if err != nil {
		return nil, err
	}
	p := &Postgres{}
	if p.dir, err = os.MkdirTemp("", "cachevet-postgres-"); err != nil {
		return nil, err
	}
	if err := p.launch(bin); err != nil {
		p.Stop()
		return nil, err
	}
	return p, nil
}

func (p *Postgres) launch(bin string) error {
	password, passwordFile := rand.Text(), filepath.Join(p.dir, "password")
	if err := os.WriteFile(passwordFile, []byte(password), 0o600); err != nil {
		return err
	}
	if err := p.dropRoot(p.dir, passwordFile); err != nil {
		return err
	}
	initdb := p.command(filepath.Join(bin, "initdb"), "-D", "data", "-U", "postgres", "-E", "UTF8",
		"--no-locale", "--no-sync", "--auth=scram-sha-256", "--pwfile", passwordFile)
	if output, err := initdb.CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, output)
	}
	return onFreePort(func(port string) error {
		p.URL = "postgres://postgres:" + password + "@127.0.0.1:" + port + "/postgres?sslmode=disable"
		return p.start("ready to accept connections", filepath.Join(bin, "postgres"), "-D", "data", "-h", "127.0.0.1", "-p", port,
			"-k", "", "-c", "fsync=off", "-c", "max_connections=200")
	})
}

func postgresBin() (string, error) {
	path, err := exec.LookPath("initdb")
	if err != nil {
		// Debian keeps the server's programs off the PATH.
		found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
		if len(found) == 0 {
			return "", fmt.Errorf("PostgreSQL's initdb is %w", ErrNotInstalled)
		}
		path = found[len(found)-1]
	}
	path, err = filepath.EvalSymlinks(path)
	return filepath.Dir(path), err
}

// Stop ends the server and removes its files.
func (p *Postgres) Stop() { p.remove(syscall.SIGQUIT) }
