package store_test

import (
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// layers lists the engine's packages from the bottom up. Any other package in internal is a
// tool of theirs, and imports none of them.
var layers = []string{"shape", "probe", "stage", "batch", "filter", "store"}

// strangers are the tools that a layer knows nothing of.
var strangers = map[string][]string{
	"shape":  {"memory", "bitarray", "cells", "blocked", "partitioned", "files", "livefile"},
	"probe":  {"memory", "files", "livefile"},
	"stage":  {"hashing", "files", "livefile"},
	"batch":  {"files", "livefile"},
	"filter": {"files", "livefile"},
	"store":  {"probe", "blocked", "partitioned", "blake", "xxh"},
}

func TestLayersImportOneWay(t *testing.T) {
	sources, err := filepath.Glob("../*/*.go")
	require.NoError(t, err)
	seen := map[string]bool{}
	for _, source := range sources {
		from := filepath.Base(filepath.Dir(source))
		if strings.HasSuffix(source, "_test.go") || from == "asmgen" { // the generator is a module apart
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), source, nil, parser.ImportsOnly)
		require.NoError(t, err)
		for _, imported := range file.Imports {
			path, ours := strings.CutPrefix(strings.Trim(imported.Path.Value, `"`), "github.com/ohbf/ohbf/")
			to, internal := strings.CutPrefix(path, "internal/")
			if seen[from] = true; ours && path != "fastmod" {
				isAbove := !internal || slices.Index(layers, to) > slices.Index(layers, from)
				assert.False(t, isAbove || slices.Contains(strangers[from], to), "%s imports %s", source, path)
			}
		}
	}
	for _, layer := range layers {
		assert.True(t, seen[layer], layer)
	}
}
