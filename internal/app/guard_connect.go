package app

import (
	"context"
	"io"
	"os"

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

// remoteServer has no process. A signal ends its session, whatever is under way.
type remoteServer struct {
	io.ReadWriteCloser
	cancel context.CancelFunc
}

func (r remoteServer) Signal(os.Signal) { r.cancel() }

func (r remoteServer) Stop() int {
	r.cancel()
	_, _ = io.Copy(io.Discard, r) // the output ends once the server has been told
	return 0
}
