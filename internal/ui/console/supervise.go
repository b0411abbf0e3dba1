package console

import (
	"context"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/toolfence/toolfence/internal/app"
	"github.com/toolfence/toolfence/internal/host/process"
	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/internal/ui/progress"
	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/render"
	"github.com/toolfence/toolfence/report"
)

// UseCase is work on a job.
type UseCase func(context.Context) (*app.Result, error)

// Supervise runs a use case with a progress line. When it returns, on Ctrl-C too, no process that the job started is left.
func Supervise(ctx context.Context, job *app.Job, useCase UseCase) (*app.Result, error) {
	ctx, interrupt := context.WithCancel(ctx)
	defer interrupt()
	if job.StartsCommands() {
		killOrphans := process.AdoptOrphans()
		defer killOrphans()
		onSignal(interrupt, killOrphans)
	} else if job.HasLive() || slices.ContainsFunc(job.Targets, isSource) {
		onSignal(interrupt, func() {})
	}
	if TakesEscapes(os.Stderr) {
		line := progress.New(len(job.Targets))
		job.OnProgress(func(name, step string) { line.Step(render.Visible(name), step) })
		hide := line.Show(os.Stderr, Width(os.Stderr))
		defer hide()
	}
	return useCase(ctx)
}

func isSource(t target.Target) bool { return t.Transport() == vocab.TransportSource }

// onSignal lets a signal end the listing, so that the report follows. Work that does not heed it is not waited for.
func onSignal(interrupt, cleanUp func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	go func() {
		<-signals
		interrupt()
		time.Sleep(time.Second)
		cleanUp()
		Tell("interrupted")
		os.Exit(int(report.Incomplete))
	}()
}
