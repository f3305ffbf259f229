//go:build unix

package servers

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

// Redis is a redis-server, or the program that CACHEVET_REDIS_SERVER names.
// It keeps nothing on disk.
type Redis struct {
	process
	program, ready string
	args           []string
	// Port is the server's port on 127.0.0.1, and BusPort a cluster node's second.
	Port, BusPort string
}

// StartRedis starts a server with the given lines of configuration.
func StartRedis(config ...string) (*Redis, error) {
	return (&Redis{ready: "Ready to accept connections"}).launch(false, config)
}

// StartClusterNode starts a cluster node that has no slots and knows no other.
func StartClusterNode(config ...string) (*Redis, error) {
	return (&Redis{ready: "Ready to accept connections"}).launch(true, config)
}

// StartSentinel starts a sentinel with the given lines of configuration.
func StartSentinel(config ...string) (*Redis, error) {
	return (&Redis{ready: "+monitor", args: []string{"--sentinel"}}).launch(false, config)
}

func (r *Redis) launch(cluster bool, config []string) (_ *Redis, err error) {
	if r.program, err = redisProgram(); err != nil {
		return nil, err
	}
	if r.dir, err = os.MkdirTemp("", "cachevet-redis-"); err != nil {
		return nil, err
	}
	err = onFreePort(func(port string) (err error) {
		r.Port = port
		lines := append([]string{"bind 127.0.0.1", "port " + port, `save ""`}, config...)
		if cluster {
			if r.BusPort, err = freePort(); err != nil {
				return err
			}
			lines = append(lines, "cluster-enabled yes", "cluster-port "+r.BusPort)
		}
		if err := os.WriteFile(filepath.Join(r.dir, "config"), []byte(strings.Join(lines, "\n")+"\n"), 0o600); err != nil {
			return err
		}
		return r.Restart()
	})
	if err != nil {
		r.Stop()
		return nil, err
	}
	return r, nil
}

func redisProgram() (string, error) {
	if named := os.Getenv("CACHEVET_REDIS_SERVER"); named != "" {
		// Whoever names a server wants it tested, so its absence is no reason to skip.
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fmt.Errorf("CACHEVET_REDIS_SERVER: %w", err)
		}
		return filepath.Abs(path)
	}
	path, err := exec.LookPath("redis-server")
	if err != nil {
		return "", fmt.Errorf("redis-server is %w, and CACHEVET_REDIS_SERVER names no other", ErrNotInstalled)
	}
	return path, nil
}

// Addr returns the server's host and port.
func (r *Redis) Addr() string { return "127.0.0.1:" + r.Port }

// Kill ends the server abruptly.
func (r *Redis) Kill() { r.end(syscall.SIGKILL) }

// Restart kills the server if it runs, and starts it empty on the same port.
func (r *Redis) Restart() error {
	r.Kill()
	// Replication leaves a snapshot even when saving is off.
	if err := os.RemoveAll(filepath.Join(r.dir, "dump.rdb")); err != nil {
		return err
	}
	return r.start(r.ready, r.program, append([]string{filepath.Join(r.dir, "config")}, r.args...)...)
}

// Pause freezes the server with its connections open.
func (r *Redis) Pause() { r.signal(syscall.SIGSTOP) }

// Resume ends a Pause.
func (r *Redis) Resume() { r.signal(syscall.SIGCONT) }

// Stop ends the server and removes its files.
func (r *Redis) Stop() { r.remove(syscall.SIGKILL) }

// RedisInstalled returns why no Redis server can be started, or nil.
func RedisInstalled() error {
	_, err := redisProgram()
	return err
}
