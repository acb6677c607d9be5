package main

import (
	"log"
	"slices"
)

// api is the C interface as parsed, and is what the templates see. Throughout,
// a kind is a type as C spells it, such as "const uint64_t *".
type api struct {
	Version      string
	VersionParts []string
	Enums        [][]constant
	Structs      []structure
	Types        []string // the enums and structs as C text, in the order of the source
	Functions    []function

	cTypes map[string]string // the kind that each Go type stands for
}

type constant struct{ Name, Value, comment string }

type structure struct {
	Name   string
	Fields []field
}

type field struct {
	Name, kind, comment string
	length              string // of an array, whose elements have the kind; otherwise empty
}

type function struct {
	Name, Heading, Comment string

	result     string
	parameters []parameter
}

type parameter struct{ kind, name string }

// writtenInC lists the functions that have no Go source. The header's template
// declares them itself.
var writtenInC = []function{
	{Name: "version", result: "const char *"},
	{Name: "last_error", result: "const char *"},
	{Name: "last_errno", result: "int"},
}

// AllFunctions lists every function that the library exports.
func (a *api) AllFunctions() []function {
	return slices.Concat(a.Functions, writtenInC)
}

// lookUp translates a kind. Only a new kind in capi's source can be missing.
func lookUp(table map[string]string, kind, language string) string {
	if table[kind] == "" {
		log.Fatalf("the generator knows no %s type for C's %s", language, kind)
	}
	return table[kind]
}
