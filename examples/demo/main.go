// Demo runs each language's programs and checks that they agree. `make demo`
// builds them, and starts this in the repository's root.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/ohbf/ohbf/examples/internal/lines"
)

// A language has two programs, each given as a command.
type language struct {
	name        string
	steps, keys []string
}

func main() {
	python := flag.String("python", "python3", "the Python `interpreter`")
	rust := flag.Bool("rust", true, "whether the Rust programs were built")
	everyKind := flag.Bool("every-kind", false, "show no steps, and compare the languages on every kind of filter")
	flag.Parse()
	log.SetFlags(0)
	log.SetPrefix("demo: ")
	if flag.NArg() != 1 {
		log.Fatal("run this with `make demo [KEYS=file]`")
	}
	languages := []language{
		{"Go", []string{"build/demo/go/steps"}, []string{"build/demo/go/keys"}},
		{"C", []string{"build/demo/c/steps"}, []string{"build/demo/c/keys"}},
		{"C++", nil, []string{"build/demo/cpp/keys"}},
		{"Python", []string{*python, "examples/demo/python/steps.py"}, []string{*python, "examples/demo/python/keys.py"}},
		{"Rust", []string{"build/demo/rust/release/steps"}, []string{"build/demo/rust/release/keys"}},
	}
	if !*rust {
		languages = languages[:len(languages)-1]
	}

	keys, err := lines.Distinct(flag.Arg(0))
	if err == nil && *everyKind {
		err = runTrial(languages, keys, trial.compareEveryKind)
	} else if err == nil {
		err = runTrial(languages, keys, func(t trial) error {
			if err := runSteps(languages); err != nil {
				return err
			}
			if err := t.showKeys(flag.Arg(0)); err != nil {
				return err
			}
			return t.showGrowth()
		})
	}
	if err != nil {
		log.Fatal(err)
	}
	if !*rust {
		fmt.Println("   Rust was skipped: cargo is not installed.")
	}
}

// runSteps prints steps 1 and 2 once, since they must be the same in every
// language, and then each step 3.
func runSteps(languages []language) error {
	var common, races string
	var names []string
	for _, l := range languages {
		if l.steps == nil {
			continue
		}
		text, err := output(l.steps)
		if err != nil {
			return err
		}
		text, race, hasRace := strings.Cut(text, "\n3. ")
		if hasRace {
			races += "\n3. " + race
		}
		if names = append(names, l.name); len(names) == 1 {
			common = text
			fmt.Print(text)
		} else if text != common {
			return fmt.Errorf("%s differs from %s:\n%s", l.name, names[0], text)
		}
	}
	fmt.Printf("\n   Steps 1 and 2 print the same in %s.\n%s", strings.Join(names, ", "), races)
	fmt.Println("\n   On a miss the classic filter stops hashing at its first clear bit.")
	return nil
}

func output(command []string, args ...string) (string, error) {
	cmd := exec.Command(command[0], slices.Concat(command[1:], args)...)
	cmd.Stderr = os.Stderr
	text, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", strings.Join(command, " "), err)
	}
	return string(text), nil
}
