package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
)

// api is what the templates see.
type api struct {
	Version      string
	VersionParts []string
	Types        []string // C declarations, with their comments
	Functions    []function

	cTypes map[string]string // by Go name
}

func parse(paths []string) (*api, error) {
	a := &api{cTypes: map[string]string{"uint16": "uint16_t", "uint32": "uint32_t", "uint64": "uint64_t", "float64": "double"}}
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		for _, declaration := range file.Decls {
			switch d := declaration.(type) {
			case *ast.GenDecl:
				a.addTypes(d)
			case *ast.FuncDecl:
				if name, exported := strings.CutPrefix(d.Name.Name, "ohbfgo_"); exported {
					a.addFunction(name, d, takeHeading(file, d.Pos()))
				}
			}
		}
	}
	return a, nil
}

// takeHeading removes and returns a "# Heading" comment that precedes position.
func takeHeading(file *ast.File, position token.Pos) string {
	for _, group := range file.Comments {
		if heading, found := strings.CutPrefix(group.Text(), "# "); found && group.Pos() < position {
			group.List[0].Text = "//"
			return strings.TrimSpace(heading)
		}
	}
	return ""
}

func (a *api) cType(expression ast.Expr) string {
	name := types.ExprString(expression)
	if a.cTypes[name] == "" {
		panic("no C type for " + name)
	}
	return a.cTypes[name]
}

func (a *api) addTypes(d *ast.GenDecl) {
	var constants []member
	for _, spec := range d.Specs {
		switch s := spec.(type) {
		case *ast.ValueSpec:
			if d.Tok == token.CONST {
				constants = append(constants, member{s.Names[0].Name + " = " + types.ExprString(s.Values[0]) + ",", s.Comment.Text()})
			}
		case *ast.TypeSpec:
			if fields, isStruct := s.Type.(*ast.StructType); isStruct {
				a.Types = append(a.Types, fmt.Sprintf("%stypedef struct %s {\n%s} %[2]s;", comment(d.Doc), s.Name, a.fields(fields)))
			} else {
				a.cTypes[s.Name.Name] = strings.TrimSpace(s.Comment.Text())
			}
		}
	}
	if len(constants) > 0 {
		last := &constants[len(constants)-1]
		last.code = strings.TrimSuffix(last.code, ",")
		a.Types = append(a.Types, fmt.Sprintf("%senum {\n%s};", comment(d.Doc), aligned(constants)))
	}
}

func (a *api) fields(s *ast.StructType) string {
	var members []member
	for _, field := range s.Fields.List {
		name, kind := field.Names[0].Name, field.Type
		if array, isArray := kind.(*ast.ArrayType); isArray {
			name, kind = name+"["+types.ExprString(array.Len)+"]", array.Elt
		}
		if name != "_" {
			members = append(members, member{declare(a.cType(kind), name) + ";", field.Comment.Text()})
		}
	}
	return aligned(members)
}

func (a *api) addFunction(name string, d *ast.FuncDecl, heading string) {
	f := function{Name: name, Heading: heading, Comment: comment(d.Doc), result: a.cType(d.Type.Results.List[0].Type)}
	for _, field := range d.Type.Params.List {
		for _, name := range field.Names {
			f.parameters = append(f.parameters, parameter{a.cType(field.Type), name.Name})
		}
	}
	a.Functions = append(a.Functions, f)
}
