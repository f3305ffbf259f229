//go:build unix

// Package servers starts throwaway Redis, PostgreSQL and MySQL servers on
// loopback, for tests, benchmarks and the example.
package servers

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
)

// ErrNotInstalled means that a server's program was not found.
var ErrNotInstalled = errors.New("not installed")

const startTimeout = time.Minute

// A process is a server with a directory of its own.
type process struct {
	dir    string
	user   *syscall.Credential // nil for the current user
	cmd    *exec.Cmd
	exited chan struct{}
}

func (p *process) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = p.dir
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: p.user}
	dieWithParent(cmd.SysProcAttr)
	return cmd
}

// dropRoot has root run the server as the user nobody, who gets the paths.
func (p *process) dropRoot(paths ...string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return err
	}
	uid, uidErr := strconv.ParseUint(nobody.Uid, 10, 31)
	gid, gidErr := strconv.ParseUint(nobody.Gid, 10, 31)
	if err := errors.Join(uidErr, gidErr); err != nil {
		return err
	}
	p.user = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	for _, path := range paths {
		if err := os.Chown(path, int(uid), int(gid)); err != nil {
			return err
		}
	}
	return nil
}

// start runs the program until its own log says that it is ready. Asking the
// port instead could reach a stranger who took it first.
func (p *process) start(ready, program string, args ...string) error {
	logPath := filepath.Join(p.dir, "log")
	log, err := os.Create(logPath)
	if err != nil {
		return err
	}
	cmd, exited := p.command(program, args...), make(chan struct{})
	cmd.Stdout, cmd.Stderr = log, log
	if err := errors.Join(cmd.Start(), log.Close()); err != nil {
		return err
	}
	p.cmd, p.exited = cmd, exited
	go func() {
		_ = cmd.Wait() // It ends by a signal.
		close(exited)
	}()
	for deadline := time.After(startTimeout); ; {
		output, err := os.ReadFile(logPath)
		if err != nil || strings.Contains(string(output), ready) {
			return err
		}
		select {
		case <-time.After(5 * time.Millisecond):
			continue
		case <-exited:
		case <-deadline:
			p.end(syscall.SIGKILL)
		}
		output, _ = os.ReadFile(logPath)
		return fmt.Errorf("%s did not start:\n%s", program, output)
	}
}

func (p *process) signal(s syscall.Signal) {
	if p.cmd != nil {
		_ = p.cmd.Process.Signal(s) // It may have exited already.
	}
}

func (p *process) end(s syscall.Signal) {
	if p.cmd != nil {
		p.signal(s)
		<-p.exited
	}
}

func (p *process) remove(s syscall.Signal) {
	p.end(s)
	_ = os.RemoveAll(p.dir) // What stays is in the system's temporary directory.
}

// portsTried counts the ports that this process has tried.
var portsTried atomic.Int64

// freePort returns a port that was free a moment ago. It lies below the range
// that the system hands out, so nothing takes it while its server is down.
func freePort() (port string, err error) {
	const first, count = 20_000, 12_000
	for range 100 {
		addr := &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: first + (os.Getpid()*211+int(portsTried.Add(1)))%count}
		var l net.Listener
		if l, err = net.ListenTCP("tcp", addr); err == nil {
			return strconv.Itoa(addr.Port), l.Close()
		}
	}
	return "", err
}

// onFreePort tries again if another program takes the port first.
func onFreePort(start func(port string) error) (err error) {
	for range 3 {
		var port string
		if port, err = freePort(); err == nil {
			if err = start(port); err == nil {
				break
			}
		}
	}
	return err
}
