package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/ohbf/ohbf/ohbf"
)

// This file reads the values of flags, in the forms that people type.

// valueFlag adds a flag that parse reads into *to. The flag is not given while *to is zero.
func valueFlag[T comparable](cmd *cobra.Command, to *T, name, usage string, parse func(string) (T, error), suggestions ...string) {
	var earlier *string
	addFlag(cmd, name, "", usage, suggestions, func(text string) error {
		value, err := parse(text)
		if err == nil && earlier != nil && value != *to {
			return fmt.Errorf("it has been given as %q already", *earlier)
		}
		*to, earlier = value, &text
		return err
	})
}

// listFlag adds a flag that may be repeated.
func listFlag[T any](cmd *cobra.Command, to *[]T, name, short, usage string, parse func(string) (T, error)) {
	addFlag(cmd, name, short, usage, nil, func(text string) error {
		value, err := parse(text)
		*to = append(*to, value)
		return err
	})
}

// addFlag has the shell complete a flag's value from the suggestions or, if it is a FILE, with a file's name.
func addFlag(cmd *cobra.Command, name, short, usage string, suggestions []string, set func(string) error) {
	if cmd.Flags().FuncP(name, short, usage, set); !strings.Contains(usage, "`FILE`") {
		// This fails only for a flag that is missing, or that has a function already.
		_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(suggestions, cobra.ShellCompDirectiveNoFileComp))
	}
}

// switchFlag adds a flag without a value, which sets *to.
func switchFlag[T any](cmd *cobra.Command, to *T, value T, name, usage string) {
	cmd.Flags().BoolFunc(name, usage, func(text string) error {
		on, err := strconv.ParseBool(text)
		if on {
			*to = value
		}
		return err
	})
}

// choiceFlag adds a flag whose value is one of the choices, by name.
func choiceFlag[T interface {
	comparable
	fmt.Stringer
}](cmd *cobra.Command, to *T, name, usage string, choices ...T) {
	var names []string
	for _, choice := range choices {
		names = append(names, nameOf(choice))
	}
	valueFlag(cmd, to, name, usage, func(text string) (none T, err error) {
		if i := slices.Index(names, strings.ToLower(text)); i >= 0 {
			return choices[i], nil
		}
		return none, fmt.Errorf("it must be one of %s", strings.Join(names, ", "))
	}, names...)
}

func nameOf(choice fmt.Stringer) string { return strings.ToLower(choice.String()) }

func parseCapacity(text string) (uint64, error) {
	text = strings.NewReplacer("_", "", "K", "k").Replace(text)
	n, err := strconv.ParseFloat(text, 64)
	unit := ""
	if err != nil && strings.ContainsAny(text, "kMGT") {
		n, unit, err = humanize.ParseSI(text)
		n = math.Round(n)
	}
	// 1.000 is a thousand to some people, and one to others.
	if err != nil || unit != "" || !(n >= 1 && n < 1<<63) || n != math.Trunc(n) || strings.HasSuffix(text, ".000") {
		return 0, errors.New("it must be a whole number from 1, such as 50000, 50k, 2.5M or 1e9")
	}
	return uint64(n), nil
}

// parseShare reads a fraction or a percentage. It returns 0 for any other text.
func parseShare(text string) float64 {
	if percent, found := strings.CutSuffix(text, "%"); found {
		text = percent + "e-2"
	}
	share, _ := strconv.ParseFloat(text, 64)
	return share
}

func parseRate(text string) (float64, error) {
	if rate := parseShare(text); rate > 0 && rate < 1 {
		return rate, nil
	}
	return 0, errors.New("it must lie between 0 and 1, such as 0.01, 1% or 1e-9")
}

func parseThreshold(text string) (threshold, error) {
	if share := parseShare(text); share > 0 && share <= 1 {
		return threshold(share), nil
	}
	return 0, errors.New("it must be above 0 and at most 1, such as 0.8 or 80%")
}

// formatFlag is the value of --keys.
type formatFlag struct {
	ohbf.KeyFormat
	given bool
}

func parseFormat(text string) (formatFlag, error) {
	format, err := ohbf.ParseKeyFormat(strings.ToLower(text))
	return formatFlag{format, true}, err
}

func parseField(text string) (string, error) {
	if text == "" {
		return "", errors.New("it must be a field's name")
	}
	return text, nil
}

func parseSeed(text string) (uint64, error) {
	seed, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0, errors.New("it must be a whole number in decimal digits, below 2^64")
	}
	return seed, nil
}

func parseTTL(text string) (time.Duration, error) {
	factor := time.Duration(1)
	if days, found := strings.CutSuffix(text, "d"); found && !strings.ContainsAny(days, "hms") {
		text, factor = days+"h", 24
	}
	ttl, err := time.ParseDuration(text)
	if err != nil || ttl <= 0 || ttl > math.MaxInt64/factor {
		return 0, errors.New("it must be a time with its unit, such as 90s, 30m, 24h or 7d")
	}
	return ttl * factor, nil
}

func parseDelimiter(text string) (string, error) {
	if text == "tab" || text == `\t` {
		return "\t", nil
	}
	if utf8.RuneCountInString(text) != 1 || strings.ContainsAny(text, "\"\r\n") {
		return "", errors.New(`it must be "tab", or one character other than a quote or a line ending`)
	}
	return text, nil
}

func parsePath(text string) (string, error) {
	if text == "" || text == "-" {
		return "", errors.New("it must be a file's name")
	}
	return text, nil
}

// column is a column of CSV, by its name or by its number from 1. It has both until a file shows which is meant.
type column struct {
	name   string
	number int
}

func parseColumn(text string) (column, error) {
	text = strings.TrimSpace(text)
	meaning, digits, explicit := strings.Cut(text, ":")
	if !explicit {
		digits = text
	}
	number, err := strconv.Atoi(digits)
	switch {
	case err == nil && meaning == "name":
		return column{name: digits}, nil
	case text != "" && (err != nil || strconv.Itoa(number) != digits || explicit && meaning != "number"):
		return column{name: text}, nil
	case number < 1:
		return column{}, errors.New("it must be a name, or a number from 1; for a name that is a number, write name:0")
	case explicit:
		return column{number: number}, nil
	}
	return column{text, number}, nil
}
