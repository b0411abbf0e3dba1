package app

import (
	"fmt"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/target"
)

// atRelease returns the server as a guard starts it: at the approved version, whatever is newest. The release may be nil.
func atRelease(server target.Server, release *baseline.Release) (target.Server, error) {
	command, isCommand := server.(*target.Command)
	if !isCommand {
		return server, nil
	}
	pinned, err := command.Starting(release)
	if err != nil {
		return nil, fmt.Errorf("%w; run toolfence approve again", err)
	}
	return pinned, nil
}
