package main

import (
	"fmt"
	"strings"
)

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
