package main

import (
	"fmt"
	"log"
	"slices"
	"strings"
)

// releasedEnds gives, for each struct that can grow, the last field of every
// version of it that has been released, oldest first.
//
// A Rust struct literal names every field, so a released struct must never gain
// one. Fields after the last one listed here therefore make a new struct, such as
// ohbf_options_v2. Once that has been released, append its last field to the list.
var releasedEnds = map[string][]string{
	"ohbf_options": {"blocks", "metadata"},
	"ohbf_info":    {"sizes"},
	"ohbf_details": {"metadata_len"},
}

// rustStruct is one version of a C struct. The first has C's name.
type rustStruct struct {
	structure
	CName string
}

// RustVersions lists the struct's versions, oldest first.
func (s structure) RustVersions() []rustStruct {
	var lengths []int
	for _, end := range releasedEnds[s.Name] {
		last := slices.IndexFunc(s.Fields, func(f field) bool { return f.Name == end })
		if last < 0 {
			log.Fatalf("%s has lost its released field %s", s.Name, end)
		}
		lengths = append(lengths, last+1)
	}
	var versions []rustStruct
	for i, length := range slices.Compact(append(lengths, len(s.Fields))) {
		name := s.Name
		if i > 0 {
			name = fmt.Sprintf("%s_v%d", s.Name, i+1)
		}
		versions = append(versions, rustStruct{structure{name, s.Fields[:length]}, s.Name})
	}
	return versions
}

// RustNewest is the version that has all of the struct's fields.
func (s structure) RustNewest() rustStruct {
	versions := s.RustVersions()
	return versions[len(versions)-1]
}

// CanGrow reports whether the struct starts with its own size.
func (s structure) CanGrow() bool { return s.Fields[0].Name == "struct_size" }

// Init names the constant that a caller starts from.
func (s structure) Init() string { return strings.ToUpper(s.Name) + "_INIT" }

var rustTypes = map[string]string{
	"uint16_t": "u16", "uint32_t": "u32", "uint64_t": "u64", "size_t": "usize", "double": "f64",
	"bool": "bool", "int": "c_int", "char": "c_char", "void": "c_void",
}

func rustType(kind string) string {
	target, isPointer := strings.CutSuffix(kind, "*")
	target = strings.TrimSpace(target)
	switch {
	case isPointer && strings.HasSuffix(target, "*const"):
		return "*const " + rustType(strings.TrimSuffix(target, "const"))
	case isPointer && strings.HasPrefix(target, "const ") && !strings.HasSuffix(target, "*"):
		return "*const " + rustType(strings.TrimPrefix(target, "const "))
	case isPointer:
		return "*mut " + rustType(target)
	case strings.HasPrefix(kind, "ohbf_"):
		return kind
	}
	return lookUp(rustTypes, kind, "Rust")
}

// RustType is the type of the places where the constant is used.
func (c constant) RustType() string {
	switch {
	case c.Name == "OHBF_OK" || strings.HasPrefix(c.Name, "OHBF_ERR_"):
		return "ohbf_status"
	case strings.HasPrefix(c.Name, "OHBF_MAX_"):
		return "usize"
	}
	return "u32"
}

// RustType is the field's type.
func (f field) RustType() string {
	if f.length != "" {
		return fmt.Sprintf("[%s; %s]", rustType(f.kind), f.length)
	}
	return rustType(f.kind)
}

// RustZero is the field's value in an _INIT constant.
func (f field) RustZero() string {
	zero := "0"
	switch kind := rustType(f.kind); {
	case kind == "f64":
		zero = "0.0"
	case strings.HasPrefix(kind, "*const"):
		zero = "std::ptr::null()"
	case strings.HasPrefix(kind, "*mut"):
		zero = "std::ptr::null_mut()"
	}
	if f.length != "" {
		return fmt.Sprintf("[%s; %s]", zero, f.length)
	}
	return zero
}

// RustPrototype is the declaration, indented and wrapped as rustfmt would have it.
func (f function) RustPrototype() string {
	var parameters []string
	for _, p := range f.parameters {
		parameters = append(parameters, p.name+": "+rustType(p.kind))
	}
	start, end := "    pub fn ohbf_"+f.Name+"(", ") -> "+rustType(f.result)+";"
	if line := start + strings.Join(parameters, ", ") + end; len(line) <= lineWidth {
		return line
	}
	return start + "\n        " + strings.Join(parameters, ",\n        ") + ",\n    " + end
}
