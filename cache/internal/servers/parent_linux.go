package servers

import "syscall"

// dieWithParent keeps a server from outliving a test that timed out.
func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }
