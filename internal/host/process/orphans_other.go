//go:build !linux

package process

import "syscall"

func dieWithParent(*syscall.SysProcAttr) {}

// AdoptOrphans does nothing here: only Linux lets a process adopt descendants that leave their group.
func AdoptOrphans() (killOrphans func()) { return func() {} }
