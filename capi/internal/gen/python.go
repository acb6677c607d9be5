package main

import (
	"fmt"
	"strings"
)

var pythonTypes = map[string]string{
	"uint16_t": "c_uint16", "uint32_t": "c_uint32", "uint64_t": "c_uint64",
	"size_t": "c_size_t", "double": "c_double",
	"ohbf_read_fn": "StreamFn", "ohbf_write_fn": "StreamFn",
}

// pythonType translates a kind. Every pointer becomes the given ctypes type.
func pythonType(kind, pointer string) string {
	if strings.HasSuffix(kind, "*") {
		return pointer
	}
	return lookUp(pythonTypes, kind, "Python")
}

// PythonName is the name without its prefix.
func (c constant) PythonName() string { return strings.TrimPrefix(c.Name, "OHBF_") }

// PythonDict maps the rest of each name that has the prefix, in lower case, to its value.
func (a *api) PythonDict(prefix string) string {
	var entries []string
	for _, enum := range a.Enums {
		for _, c := range enum {
			if rest, found := strings.CutPrefix(c.Name, prefix); found {
				entries = append(entries, fmt.Sprintf("    %q: %s,\n", strings.ToLower(rest), c.Value))
			}
		}
	}
	return "{\n" + strings.Join(entries, "") + "}"
}

// PythonName turns ohbf_options into Options.
func (s structure) PythonName() string {
	var name strings.Builder
	for word := range strings.SplitSeq(strings.TrimPrefix(s.Name, "ohbf_"), "_") {
		name.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return name.String()
}

// PythonType is the field's ctypes type.
func (f field) PythonType() string {
	element := pythonType(f.kind, "c_char_p")
	if f.length == "" {
		return element
	}
	return element + " * " + strings.TrimPrefix(f.length, "OHBF_")
}

// PythonArguments is the tuple of the parameters' ctypes types.
func (f function) PythonArguments() string {
	var types []string
	for _, p := range f.parameters {
		types = append(types, pythonType(p.kind, "c_void_p"))
	}
	if len(types) == 1 {
		return "(" + types[0] + ",)"
	}
	return "(" + strings.Join(types, ", ") + ")"
}

// ReturnsString tells the functions that return a string from those that return an int.
func (f function) ReturnsString() bool { return f.result == "const char *" }
