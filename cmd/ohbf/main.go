// Ohbf builds Bloom filters from lines of text, and checks or deduplicates lines with them.
//
//	ohbf build known.ohbf urls.txt
//	ohbf check known.ohbf today.txt
//	tail -f access.log | ohbf dedup --state seen.ohbf
//
// Its manual is docs/command.md, and each of its commands has --help.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/ohbf/ohbf/ohbf"
)

// exitStatus is an error that ends the program without a message.
type exitStatus int

const (
	nothingFound exitStatus = 1
	failed       exitStatus = 2
	interrupted  exitStatus = 130
	pipeClosed   exitStatus = 141
)

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

func main() {
	err := rootCommand().Execute()
	if err == nil {
		return
	}
	status, quiet := errors.AsType[exitStatus](err)
	if errors.Is(err, context.Canceled) {
		status = interrupted
	} else if !quiet {
		status = failed
		say("%v", err)
	}
	os.Exit(int(status))
}

// interruptible returns a context that Ctrl-C or SIGTERM ends, so that the caller can
// finish what it has in hand. A second signal ends the program.
func interruptible() context.Context {
	ctx, restore := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, restore)
	return ctx
}

func rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:     "ohbf",
		Version: ohbf.Version,
		Short:   "Bloom filters for the shell",
		Long: `A Bloom filter is a set that answers "certainly absent" or "probably present", in
about ten bits a key. Input is standard input or files, plain, gzip or zstd, with a
key on each line or in a column of CSV.`,
		Example: `  ohbf build known.ohbf urls.txt        # make a filter from a list
  ohbf check known.ohbf today.txt       # print the lines that may be in it
  ohbf check -v known.ohbf today.txt    # print the lines that certainly are not
  tail -f access.log | ohbf dedup       # print each line once`,
		Args:                       cobra.ArbitraryArgs,
		RunE:                       helpOrSuggest,
		SuggestionsMinimumDistance: 2,
		SilenceErrors:              true,
		SilenceUsage:               true,
	}
	root.Flags().Bool("version", false, "print the version") // -v is check's
	root.SetHelpTemplate(helpTemplate)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(buildCommand(), addCommand(), removeCommand(), checkCommand(), dedupCommand(),
		infoCommand(), mergeCommand(), planCommand())
	for _, cmd := range root.Commands() {
		cmd.Flags().SortFlags = false
	}
	return root
}

func helpOrSuggest(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return root.Help()
	}
	if near := root.SuggestionsFor(args[0]); len(near) > 0 {
		return fmt.Errorf("there is no command %q; did you mean %s?", args[0], strings.Join(near, " or "))
	}
	return fmt.Errorf("there is no command %q; see ohbf --help", args[0])
}

// arguments accepts what the rule does, and otherwise shows how the command is used.
func arguments(rule cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if rule(cmd, args) != nil {
			return fmt.Errorf("usage: %s; see %s --help", cmd.UseLine(), cmd.CommandPath())
		}
		return nil
	}
}

// helpTemplate differs from cobra's in leading with the examples.
const helpTemplate = `{{.Short}}
{{with .Example}}
Examples:
{{.}}
{{end}}
Usage:
  {{if .HasAvailableSubCommands}}{{.CommandPath}} COMMAND ...{{else}}{{.UseLine}}{{end}}
{{with .Long}}
{{trim .}}
{{end}}{{if .HasAvailableSubCommands}}
Commands, each with its own --help:
{{range .Commands}}{{if .IsAvailableCommand}}  {{rpad .Name .NamePadding}} {{.Short}}
{{end}}{{end}}{{end}}
Flags:
{{.LocalFlags.FlagUsagesWrapped 100}}`
