package main

import (
	"context"
	"errors"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/app"
	"github.com/toolfence/toolfence/internal/approval"
	"github.com/toolfence/toolfence/internal/config/flagvalue"
	"github.com/toolfence/toolfence/internal/ui/console"
)

func (inv *invocation) approveCommand() *cli.Command {
	var expires flagvalue.Expiry
	return &cli.Command{
		Name: "approve", ArgsUsage: "[TARGET...]", Usage: "pin launch and catalog in toolfence.lock",
		Description: "Shows what each target runs and lists, or what changed since it was approved, and pins it\n" +
			"in toolfence.lock. Commit that file: scans then fail until a change is approved.\n" +
			"Without a target it approves those of toolfence.yaml. A target may also be the name of one\n" +
			"of those, or of an entry in a configuration among them. It takes a scan's flags too.\n" +
			"Exits 1 and writes nothing if a catalog has high or critical findings.",
		Flags: []cli.Flag{
			textFlag("owner", "record the `NAME` of who answers for the server"),
			textFlag("note", "record this `TEXT`, such as why it is needed"),
			parsedFlag("expires", "fail after this `DATE`; or 90d, or never", &expires),
			&cli.BoolFlag{Name: "keep-previous", Usage: "leave the version before approved too", Local: true},
			&cli.BoolFlag{Name: "any-arguments", Usage: "let the server's own arguments differ from user to user", Local: true},
			&cli.StringSliceFlag{Name: "only-tool", Usage: "allow only tools that fit this `GLOB`; repeatable", Local: true},
			&cli.StringSliceFlag{Name: "deny-tool", Usage: "deny tools that fit this `GLOB`; repeatable", Local: true},
			&cli.BoolFlag{Name: "without-hidden", Usage: "leave out what only the guard was shown", Local: true},
			&cli.BoolFlag{Name: "force", Usage: "approve in spite of such findings", Local: true},
		},
		Action: func(ctx context.Context, command *cli.Command) error { return inv.approve(ctx, command, expires) },
	}
}

func (inv *invocation) approve(ctx context.Context, command *cli.Command, expires flagvalue.Expiry) error {
	inv.request.TakesNames = true
	job, err := inv.prepare(command)
	if err != nil {
		return err
	}
	terms := approval.Terms{
		Owner:         ifSet(command, "owner", command.String("owner")),
		Note:          ifSet(command, "note", command.String("note")),
		Expires:       ifSet(command, "expires", string(expires)),
		AnyArguments:  ifSet(command, "any-arguments", command.Bool("any-arguments")),
		OnlyTools:     command.StringSlice("only-tool"),
		DenyTools:     command.StringSlice("deny-tool"),
		KeepPrevious:  command.Bool("keep-previous"),
		WithoutHidden: command.Bool("without-hidden"),
	}
	result, err := console.Supervise(ctx, job, func(ctx context.Context) (*app.Result, error) {
		return job.Approve(ctx, terms, command.Bool("force"))
	})
	if err != nil {
		return err
	}
	return errors.Join(inv.publish(result), inv.output.SaveCatalog(result.Catalog))
}
