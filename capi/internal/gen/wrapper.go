package main

import (
	"fmt"
	"strings"
)

// Body is the wrapper's statements.
func (f function) Body() string {
	var before string
	var arguments []string
	for _, p := range f.parameters {
		if p.kind == "ohbf_filter **" {
			before = fmt.Sprintf("  if (%s) *%[1]s = NULL;\n", p.name)
		}
		if strings.HasSuffix(p.kind, "*") || strings.HasSuffix(p.kind, "_fn") {
			p.name = "(uintptr_t)" + p.name
		}
		arguments = append(arguments, p.name)
	}
	if f.Name == "free" { // succeeds even where no runtime can run
		before = "  if (!f) return OHBF_OK;\n"
	}
	call, forked := fmt.Sprintf("go->go_%s(%s)", f.Name, strings.Join(arguments, ", ")), "OHBF_ERR_FORKED"
	if f.result == "const char *" {
		call, forked = "(const char *)"+call, `""`
	}
	return fmt.Sprintf("%s  const struct ohbfc_exports *go = exports();\n  return go ? %s : %s;", before, call, forked)
}
