package collect

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/inventory"
	"github.com/toolfence/toolfence/internal/launch"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/report"
)

func (c *collector) addServers(file *clients.File) {
	if file.IsOrphaned || !c.isFirst("servers", file.Path) {
		return
	}
	if file.Fault != nil {
		c.cannotRead(file.Path, file.Fault, correctFile)
		return
	}
	c.noteRead(file.Path)
	if len(file.Entries) == 0 && !slices.Contains(c.Paths, file.Path) {
		c.readData(file.Path) // it may be too damaged to show that it lists servers
	}
	for _, entry := range file.Entries {
		namesNothing := entry.URL == "" && entry.Command == nil
		if entry.OtherSystem == "" && (entry.Skipped == "" || entry.IsDisabled() && !namesNothing) {
			c.addServer(file, entry)
		}
	}
}

func (c *collector) addServer(file *clients.File, entry clients.Entry) {
	spec, guard := file.Spec(entry, clients.NoVariables), file.Guard(entry)
	item := inventory.Item{
		Kind:         inventory.Server,
		Client:       file.Client,
		Name:         entry.Name,
		Line:         entry.Line,
		IsDisabled:   entry.IsDisabled(),
		OnlyMonitors: isOn(guard.Values("monitor")),
	}
	if file.Project != "" || entry.Project != "" {
		item.Project = spec.Places.Workspace
	}
	lock := c.lockAt(c.lockOf(entry, spec, guard))
	item.Lock = lock.path()
	if entry.IsMalformed() {
		item.Identity, item.Approval = "unknown:"+maskLine(entry.Name), lock.withoutApproval()
		c.list(item, file.Path)
		c.problems = append(c.problems, report.Problem{
			Code:        problem.Configuration,
			Message:     fmt.Sprintf("cannot tell what the entry at %s:%d runs: %s", c.shown(file.Path), entry.Line, entry.Fault),
			Remediation: "Give the entry one command or one URL, or disable it.",
		})
		return
	}
	server := launch.Of(spec)
	masker := secret.NewMasker(credentialsOf(file, entry)...)
	item.Identity, item.Name = maskIdentity(server, masker), masker.Mask(entry.Name)
	item.Version, item.Digest = versionOf(server), secret.Masker{}.Mask(server.Digest)
	item.IsRemote, item.Guarded = server.IsRemote(), server.IsGuardTrusted
	item.Approval = lock.ofServer(server, entry.Name, c.now)
	c.list(item, file.Path)
}

// isOn reads the values of a switch, of which the last counts.
func isOn(values []string) bool {
	return len(values) > 0 && !slices.Contains([]string{"0", "f", "false"}, strings.ToLower(values[len(values)-1]))
}

func versionOf(server launch.Server) string {
	if !server.IsPackage() {
		return ""
	}
	return cmp.Or(server.Version, server.Digest, "latest")
}

// lockOf returns the path of the lock that an entry's guard uses, or would use.
func (c *collector) lockOf(entry clients.Entry, spec launch.Spec, guard launch.Guard) string {
	withHome := strings.NewReplacer("${HOME}", spec.Places.Home).Replace
	folder := spec.Places.Workspace
	if entry.Folder != "" {
		folder = clients.From(folder, withHome(spec.Folder))
	}
	if named := guard.Values("lock"); len(named) > 0 && c.Lock == "" {
		return clients.From(folder, withHome(named[len(named)-1]))
	}
	return c.FindLock(folder)
}

// projectOrHere returns the folder in which a client is taken to run.
func projectOrHere(project string) string {
	here, _ := os.Getwd() // without one there is no project
	return cmp.Or(project, here)
}
