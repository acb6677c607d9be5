// Command asmgen writes the amd64 kernels. It is a module of its own, so that
// users of ohbf do not depend on avo.
//
// usage: asmgen ROOT
//
// The kernels' Go declarations are written by hand beside their callers, where
// go vet checks them against the assembly. Fields of Go structs are addressed
// by their names in go_asm.h.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

var files = map[string]func(g *gen){
	"internal/blocked/direct_amd64.s":     genDirect,
	"fastmod/vector_amd64.s":              genFastmod,
	"internal/blake/vector_amd64.s":       genBlake,
	"internal/blocked/vector_amd64.s":     genBlocked,
	"internal/partitioned/vector_amd64.s": genPartitioned,
	"internal/xxh/vector_amd64.s":         genXXH,
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: asmgen ROOT")
	}
	for name, generate := range files {
		if err := write(filepath.Join(os.Args[1], name), generate); err != nil {
			log.Fatalf("%s: %v", name, err)
		}
	}
}

func write(path string, generate func(g *gen)) error {
	g := &gen{Context: build.NewContext()}
	g.ConstraintExpr("!purego")
	generate(g)
	file, err := g.Result()
	if err != nil {
		return err
	}
	file.Includes = append(file.Includes, "go_asm.h")
	if err := pass.Compile.Execute(file); err != nil {
		return err
	}
	text, err := printer.NewGoAsm(printer.Config{Name: "internal/asmgen"}).Print(file)
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o644)
}

type (
	op  = operand.Op
	mem = operand.Mem
	u8  = operand.U8
	u32 = operand.U32
	i8  = operand.I8
	i32 = operand.I32
)

// gen is avo's context with the habits that all the kernels share.
type gen struct {
	*build.Context
	labels int
}

func (g *gen) function(name, signature string) {
	g.Function(name)
	g.Attributes(attr.NOSPLIT)
	g.SignatureExpr(signature)
	g.labels = 0
}

func (g *gen) argument(name string) reg.Register { return g.Load(g.Param(name), g.GP64()) }

func (g *gen) slice(name string) (base, length reg.Register) {
	return g.Load(g.Param(name).Base(), g.GP64()), g.Load(g.Param(name).Len(), g.GP64())
}

func (g *gen) newLabel(name string) operand.LabelRef {
	g.labels++
	return operand.LabelRef(fmt.Sprintf("%s%d", name, g.labels))
}

func (g *gen) place(label operand.LabelRef) { g.Label(string(label)) }

// loop runs body for i = 0, step, ... while i < n, and at least once.
func (g *gen) loop(n op, step int, body func(i reg.Register)) {
	i, top := g.GP64(), g.newLabel("loop")
	g.XORL(i.As32(), i.As32())
	g.place(top)
	body(i)
	g.ADDQ(u32(step), i)
	g.CMPQ(i, n)
	g.JB(top)
}

// unrolled runs body over [0, n): on step elements at a time, and then on each
// of the rest. The step is a power of two.
//
// With speculative store bypass off, as in many virtual machines, a load waits
// for the addresses of all earlier stores. So a body does the loads that its
// stores' addresses need before its first store.
func (g *gen) unrolled(n reg.Register, step int, body func(i reg.Register, count int)) {
	i, whole := g.GP64(), g.GP64()
	g.XORL(i.As32(), i.As32())
	g.MOVQ(n, whole)
	g.ANDQ(i32(-step), whole)
	run := func(end reg.Register, count int) {
		top, done := g.newLabel("loop"), g.newLabel("done")
		g.CMPQ(i, end)
		g.JAE(done)
		g.place(top)
		body(i, count)
		g.ADDQ(u32(count), i)
		g.CMPQ(i, end)
		g.JB(top)
		g.place(done)
	}
	run(whole, step)
	run(n, 1)
}

// choose runs the case whose number is in selector, a byte. Cases must return.
func (g *gen) choose(selector op, cases []int, body func(value int)) {
	for _, value := range cases[:len(cases)-1] {
		other := g.newLabel("other")
		g.CMPB(selector, u8(value))
		g.JNE(other)
		body(value)
		g.place(other)
	}
	body(cases[len(cases)-1])
}

// goConstant names a constant of the Go package. It poses as a label, the one
// kind of operand that avo prints as it is.
func goConstant(name string) op { return operand.LabelRef("$const_" + name) }

// compareWithConstant compares a value with a constant of the Go package.
func (g *gen) compareWithConstant(opcode string, value op, name string) {
	g.Instruction(&ir.Instruction{Opcode: opcode, Operands: []op{value, goConstant(name)}, Inputs: []op{value}})
}

// constant broadcasts a 64-bit value into a vector register.
func (g *gen) constant(value uint64, into reg.VecVirtual) reg.VecVirtual {
	scalar := g.GP64()
	g.MOVQ(operand.U64(value), scalar)
	g.VMOVQ(scalar, into.AsX())
	g.VPBROADCASTQ(into.AsX(), into)
	return into
}

// data declares read-only words and returns their address.
func (g *gen) data(name string, words ...uint64) mem {
	address := g.StaticGlobal(name)
	g.DataAttributes(attr.RODATA | attr.NOPTR)
	for _, word := range words {
		g.AppendDatum(operand.U64(word))
	}
	return address
}

func (g *gen) leave() {
	g.VZEROUPPER()
	g.RET()
}

func at(base reg.Register) mem { return mem{Base: base} }

func element(base, index reg.Register, size uint8) mem {
	return mem{Base: base, Index: index, Scale: size}
}

// field addresses a Go struct's field, named as type_field.
func field(base reg.Register, name string) mem {
	return mem{Base: base, Symbol: operand.Symbol{Name: name}}
}
