package app

import (
	"context"
	"io"
	"os"
	"time"

	"github.com/toolfence/toolfence/internal/guard"
	"github.com/toolfence/toolfence/internal/target"
)

func connect(ctx context.Context, server target.Server, options target.Options) (guard.Server, error) {
	if command, isCommand := server.(*target.Command); isCommand {
		return command.Attach(options)
	}
	ctx, cancel := context.WithCancel(ctx)
	pipe, err := server.(*target.Remote).Pipe(ctx, options)
	return remoteServer{ReadWriteCloser: pipe, cancel: cancel}, err
}

// remoteServer has no process. A signal ends its session as the end of input does.
type remoteServer struct {
	io.ReadWriteCloser
	cancel context.CancelFunc
}

func (r remoteServer) Signal(os.Signal) {
	const patience = time.Second
	_ = r.Close()
	time.AfterFunc(patience, r.cancel)
}

func (r remoteServer) Stop() int {
	r.cancel()
	return 0
}
