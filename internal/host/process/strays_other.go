//go:build !linux

package process

import "syscall"

func dieWithParent(*syscall.SysProcAttr) {}

// AdoptStrays does nothing here: only Linux lets a process adopt descendants that leave their group.
func AdoptStrays() (killStrays func()) { return func() {} }
