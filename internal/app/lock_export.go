package app

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/allowlist"
	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/guard/wrap"
	"github.com/toolfence/toolfence/internal/launch"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/target"
)

// ExportRequest says which allow-list lock export writes.
type ExportRequest struct {
	Client allowlist.Client
	// Guard is what guard install is given, or nil for bare launches.
	Guard *WrapRequest
	// GuardPrograms take the place of the names that guard install would give toolfence on this machine.
	GuardPrograms []string
}

// ExportLock returns a client's managed settings for the lock's approvals.
func (s Settings) ExportLock(request ExportRequest) (allowlist.List, error) {
	approvals, err := s.ListApprovals()
	if err != nil {
		return allowlist.List{}, err
	}
	options := allowlist.Options{Client: request.Client, Places: launch.Here(), Now: time.Now()}
	if options.Places.Home == "" || options.Places.Workspace == "" {
		return allowlist.List{}, errors.New("paths cannot be written out without a home folder and a current folder; set HOME")
	}
	if request.Guard != nil {
		if options.Guard, err = s.exportedGuard(request); err != nil {
			return allowlist.List{}, err
		}
	}
	return allowlist.Export(approvals, options)
}

func (s Settings) exportedGuard(request ExportRequest) (*allowlist.Guard, error) {
	flags, err := s.guardFlags(*request.Guard)
	if err != nil {
		return nil, err
	}
	guard := &allowlist.Guard{Programs: request.GuardPrograms, Flags: flags, Monitors: request.Guard.Monitor}
	if len(guard.Programs) > 0 {
		return guard, nil
	}
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("cannot tell where toolfence is: %w; name it with --guard-program", err)
	}
	ofProject := clients.Place{Client: string(request.Client), Project: "."}
	guard.Programs = slices.Compact([]string{guardProgram(self, clients.Place{}), guardProgram(self, ofProject)})
	return guard, nil
}

// spellingOf returns how a live target is typed, for the allow-lists.
func spellingOf(t target.Target) baseline.Spelling {
	spelling, listing := launch.Spell(t.Spec()), t.Listing()
	spelling.Name = secret.Masker{}.Mask(listing.Name)
	if listing.Client != nil {
		spelling.GuardFlags = wrap.OwnFlags(listing.Client, listing.Client.Entries[listing.Entry])
	}
	return spelling
}
