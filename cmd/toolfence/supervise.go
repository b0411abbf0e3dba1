package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/toolfence/toolfence/internal/host/process"
	"github.com/toolfence/toolfence/internal/scan"
	"github.com/toolfence/toolfence/internal/ui/progress"
	"github.com/toolfence/toolfence/render"
	"github.com/toolfence/toolfence/report"
)

// supervise runs the work of scanning. When it returns, on Ctrl-C too, no process that they started is left.
func (a *app) supervise(ctx context.Context, scanner *scan.Scanner, targets []scan.Target, work func(context.Context)) {
	ctx, interrupt := context.WithCancel(ctx)
	defer interrupt()
	if a.child != nil || a.runStdio {
		killStrays := process.AdoptOrphans()
		defer killStrays()
		onSignal(interrupt, killStrays)
	} else if slices.ContainsFunc(targets, scan.Target.IsLive) {
		go onSignal(interrupt, func() {}) // no child can be orphaned meanwhile
	}
	line := progress.New(len(targets))
	scanner.Progress = func(target, step string) { line.Step(render.Visible(target), step) }
	if width := terminalWidth(os.Stderr); width > 0 && os.Getenv("TERM") != "dumb" {
		defer line.Show(os.Stderr, width)()
	}
	work(ctx)
}

// onSignal lets a signal end the listing, so that the report follows. Work that does not heed it is not
// waited for. The handler stays to the end, since setting and removing one takes a tenth of a usual scan.
func onSignal(interrupt, cleanUp func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	go func() {
		<-signals
		interrupt()
		time.Sleep(time.Second)
		cleanUp()
		fmt.Fprintln(os.Stderr, "toolfence: interrupted")
		os.Exit(int(report.Incomplete))
	}()
}
