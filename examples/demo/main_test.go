package main

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestDisagreementFails(t *testing.T) {
	require.NoError(t, agree([]result{{name: "A", adding: 1}, {name: "B", adding: 2}}))
	for message, other := range map[string]result{
		"B lost 2 keys":                  {name: "B", lost: 2},
		"A and B set different bits":     {name: "B", bits: [32]byte{31: 1}},
		"A and B saved different files":  {name: "B", file: [32]byte{31: 1}},
		"A and B gave different answers": {name: "B", wrong: 1},
	} {
		require.EqualError(t, agree([]result{{name: "A"}, other}), message)
	}
}

func TestStepsMustMatchUpToTheThird(t *testing.T) {
	prints := func(text string) language { return language{name: text, steps: []string{"printf", text}} }
	require.NoError(t, runSteps([]language{prints("same\n\n3. fast\n"), prints("same\n")}))
	require.ErrorContains(t, runSteps([]language{prints("same\n"), prints("other\n")}), "differs")
	require.ErrorContains(t, runSteps([]language{{steps: []string{"false"}}}), "exit status 1")
}
