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

// MySQL is a MariaDB server, or the MySQL one that CACHEVET_MYSQL_SERVER names.
type MySQL struct {
	process
	// DSN connects go-sql-driver/mysql to an empty database.
	DSN string
}

// StartMySQL starts a server.
func StartMySQL() (*MySQL, error) {
	server, install, err := mysqlPrograms()
	if err != nil {
		return nil, err
	}
	m := &MySQL{}
	if m.dir, err = os.MkdirTemp("", "cachevet-mysql-"); err != nil {
		return nil, err
	}
	if err := m.launch(server, install); err != nil {
		m.Stop()
		return nil, err
	}
	return m, nil
}

// mysqlPrograms returns the server, and the command that makes its data directory.
func mysqlPrograms() (server string, install []string, err error) {
	if named := os.Getenv("CACHEVET_MYSQL_SERVER"); named != "" {
		return named, []string{named, "--no-defaults", "--initialize-insecure"}, nil
	}
	// Debian keeps the server off the PATH of all but root.
	for _, name := range []string{"mariadbd", "/usr/sbin/mariadbd"} {
		if server, err = exec.LookPath(name); err == nil {
			return server, []string{"mariadb-install-db", "--no-defaults", "--skip-test-db"}, nil
		}
	}
	return "", nil, fmt.Errorf("mariadbd is %w", ErrNotInstalled)
}

func (m *MySQL) launch(server string, install []string) error {
	password, setup := rand.Text(), filepath.Join(m.dir, "setup.sql")
	statements := "CREATE DATABASE IF NOT EXISTS test;\n" +
		"CREATE USER IF NOT EXISTS test@'127.0.0.1' IDENTIFIED BY '" + password + "';\nGRANT ALL ON test.* TO test@'127.0.0.1';\n"
	if err := os.WriteFile(setup, []byte(statements), 0o600); err != nil {
		return err
	}
	if err := m.dropRoot(m.dir, setup); err != nil {
		return err
	}
	data := "--datadir=" + filepath.Join(m.dir, "data")
	if output, err := m.command(install[0], append(install[1:], data)...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", install[0], err, output)
	}
	return onFreePort(func(port string) error {
		m.DSN = "test:" + password + "@tcp(127.0.0.1:" + port + ")/test?parseTime=true"
		return m.start("ready for connections", server, "--no-defaults", data, "--bind-address=127.0.0.1", "--port="+port,
			"--socket="+filepath.Join(m.dir, "socket"), "--init-file="+setup, "--skip-name-resolve", "--character-set-server=utf8mb4",
			"--innodb-flush-log-at-trx-commit=0", "--loose-skip-log-bin", "--loose-mysqlx=0")
	})
}

// Stop ends the server and removes its files.
func (m *MySQL) Stop() { m.remove(syscall.SIGKILL) }
