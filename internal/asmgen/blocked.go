package main

import (
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/reg"
)

// The blocked kernels read a table; internal/blocked/table_amd64.go says what is
// in it. Each kernel has a variant for every shape of table.

type operation string

const (
	add        operation = "add"
	contains   operation = "contains"
	testAndAdd operation = "testAndAdd"
	// missing writes nothing to the block. It stores the hash's bits that the block
	// lacks in the work's scratch, and sets bit i of AX if word i lacks any.
	missing operation = "missing"
)

// work is one hash and its block. The hash is in memory or in a 32-bit register.
type work struct {
	hash           op
	block, scratch mem
}

// prober is one instruction set's way to work on a block.
type prober interface {
	// prepare emits the set-up of a variant, and returns a function that emits the
	// code for one hash. That code leaves the zero flag set if the hash was
	// present. In a loop, the set-up loads the table's constants into registers;
	// otherwise the code reads them from memory.
	prepare(o operation, v variant, table reg.Register, inLoop bool) func(work)
	// tidy emits what must come before a return. It leaves the flags alone.
	tidy()
}

// variant is one of the Go constants of that type.
type variant struct {
	name   string
	set    string // "IFMA", "Float" or "AVX2"
	passes int    // groups when finding, rounds when marking
}

// The variants, in the order in which a kernel tries them. The usual one of each
// instruction set comes first, and AVX2's before IFMA's, since more CPUs run it.
var (
	permuted = variant{"markAVX2Permuted", "AVX2", 2}
	rotated  = variant{"markIFMARotated", "IFMA", 2}

	finding      = []variant{{"findAVX2x1", "AVX2", 1}, {"findIFMAx1", "IFMA", 1}, {"findIFMAx2", "IFMA", 2}, {"findAVX2x2", "AVX2", 2}}
	floatFinding = []variant{{"findFloatx1", "Float", 1}, {"findFloatx2", "Float", 2}}
	marking      = []variant{
		permuted, rotated, {"markIFMAx2", "IFMA", 2}, {"markIFMAx3", "IFMA", 3}, {"markIFMAx4", "IFMA", 4},
		{"markAVX2x2", "AVX2", 2}, {"markAVX2x3", "AVX2", 3},
	}
	floatMarking = []variant{{"markFloatx2", "Float", 2}, {"markFloatx3", "Float", 3}, {"markFloatx4", "Float", 4}}
)

func (g *gen) prober(v variant) prober {
	if v.set == "AVX2" {
		return &probe256{gen: g}
	}
	return &probe512{gen: g, ifma: v.set == "IFMA"}
}

// ifVariant emits body, to run if the byte in selector names v. It must not fall through.
func (g *gen) ifVariant(selector op, v variant, body func(p prober, v variant)) {
	other := g.newLabel("other")
	g.compareWithConstant("CMPB", selector, v.name)
	g.JNE(other)
	body(g.prober(v), v)
	g.place(other)
}

// eachVariant emits body for each of the variants, one of which selector names.
func (g *gen) eachVariant(selector op, variants []variant, body func(p prober, v variant)) {
	last := variants[len(variants)-1]
	for _, v := range variants[:len(variants)-1] {
		g.ifVariant(selector, v, body)
	}
	body(g.prober(last), last)
}

func genBlocked(g *gen) {
	for _, o := range []operation{add, contains, testAndAdd} {
		g.single(o)
		g.batch(o)
	}

	g.missing()
	g.sumOfProducts()

	g.function("prefetchBlocks", "func(a *byte, hashes []uint64)")
	hashes, n := g.slice("hashes")
	base := g.loadWords(g.argument("a"))
	g.loop(n, 1, func(i reg.Register) { g.PREFETCHT0(g.inBlockOf(base, element(hashes, i, 8))) })
	g.RET()
}

// loadWords returns the address of an Array's words, and leaves their size in bytes in DX.
func (g *gen) loadWords(array reg.Register) reg.Register {
	base := g.GP64()
	g.MOVQ(field(array, "Array_words"), base)
	g.MOVQ(field(array, "Array_words").Offset(8), reg.RDX)
	g.SHLQ(u8(3), reg.RDX)
	return base
}

// loadTable returns an Array's table: "single" or "batch".
func (g *gen) loadTable(array reg.Register, which string) reg.Register {
	table := g.GP64()
	g.MOVQ(field(array, "Array_Tables"), table)
	g.MOVQ(field(table, "Tables_"+which), table)
	return table
}

// inBlockOf addresses some byte of a hash's block, which is enough to prefetch it.
func (g *gen) inBlockOf(base reg.Register, hash mem) mem {
	offset := g.GP64()
	g.MULXQ(hash, offset, offset) // when both halves go to one register, it gets the high one
	return element(base, offset, 1)
}

// nearBlockOf is a cheaper inBlockOf for an array of less than 4 GiB. It uses only the
// high half of the hash, and so can fall one byte short, which is harmless in a prefetch.
func (g *gen) nearBlockOf(base reg.Register, hash mem) mem {
	offset := g.GP64()
	g.MOVL(hash.Offset(4), offset.As32())
	g.IMULQ(reg.RDX, offset)
	g.SHRQ(u8(32), offset)
	return element(base, offset, 1)
}

func (g *gen) blockOf(base reg.Register, hash mem) mem {
	block := g.inBlockOf(base, hash)
	g.ANDQ(i8(-64), block.Index)
	return block
}

// beginSingle starts a kernel whose first arguments are an Array and a hash.
func (g *gen) beginSingle(name, signature string) (table reg.Register, w work) {
	g.function(name, signature)
	array := g.argument("a")
	hash, _ := g.Param("hash").Resolve()
	return g.loadTable(array, "single"), work{hash: hash.Addr, block: g.blockOf(g.loadWords(array), hash.Addr)}
}

func (g *gen) single(o operation) {
	signature := "func(a *byte, hash uint64)"
	if o != add {
		signature += " bool"
	}
	table, w := g.beginSingle(string(o)+"Vector", signature)
	selector, variants := "table_marking", marking
	if o == contains {
		selector, variants = "table_finding", finding
	}
	g.eachVariant(field(table, selector), variants, func(p prober, v variant) {
		p.prepare(o, v, table, false)(w)
		if o != add {
			result, _ := g.ReturnIndex(0).Resolve()
			g.SETEQ(result.Addr)
		}
		p.tidy()
		g.RET()
	})
}

// prefetchToWrite asks for a block as a writer, so that it does not come once to
// be read and again to be written.
func (g *gen) prefetchToWrite(block mem) {
	g.LEAQ(block, reg.RAX)
	for _, code := range []u8{0x0f, 0x0d, 0x08} { // PREFETCHW (AX), for which Go's assembler has no name
		g.Instruction(&ir.Instruction{Opcode: "BYTE", Operands: []op{code}, Inputs: []op{reg.RAX}})
	}
}

func (g *gen) missing() {
	table, w := g.beginSingle("missingVector", "func(a *byte, hash uint64, bits *uint64) uint32")
	g.prefetchToWrite(w.block)
	w.scratch = at(g.argument("bits"))
	g.eachVariant(field(table, "table_marking"), marking, func(p prober, v variant) {
		p.prepare(missing, v, table, false)(w)
		g.Store(reg.EAX, g.ReturnIndex(0))
		p.tidy()
		g.RET()
	})
}

// groupRow addresses row r of group i of a table's find or mark.
func groupRow(table reg.Register, name string, i, r int) mem {
	return field(table, name).Offset(192*i + 64*r)
}
