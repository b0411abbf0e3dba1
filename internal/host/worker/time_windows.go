package worker

import (
	"syscall"
	"time"
)

func processorTime() time.Duration {
	const tick = 100 * time.Nanosecond
	var created, ended, kernel, user syscall.Filetime
	self, _ := syscall.GetCurrentProcess() // it is a constant
	_ = syscall.GetProcessTimes(self, &created, &ended, &kernel, &user)
	return tick * (time.Duration(user.HighDateTime)<<32 + time.Duration(user.LowDateTime))
}
