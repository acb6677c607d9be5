package main

import (
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/reg"
)

// The blocked kernels read a table; internal/blocked/table_amd64.go says
// what is in it. Each has a variant for every shape of table.

type operation string

const (
	add        operation = "add"
	contains   operation = "contains"
	testAndAdd operation = "testAndAdd"
	// missing stores the hash's bits that its block lacks at the address in DI,
	// and leaves in AX the set of words that have any.
	missing operation = "missing"
)

// prober is one instruction set's way to work on a block.
type prober interface {
	// prepare sets up a variant, and returns what emits the work for one hash.
	// That leaves the zero flag set if the hash was present. In a loop, prepare
	// keeps constants in registers; otherwise the work reads them from the table.
	prepare(o operation, variant int, table reg.Register, inLoop bool) func(hash, block mem)
	leave()
}

func genBlocked(g *gen) {
	for _, o := range []operation{add, contains, testAndAdd} {
		g.single(o)
		g.batch(o)
	}

	g.missing()
	g.sumOfProducts()

	g.function("prefetchBlocks", "func(t *byte, hashes []uint64)")
	table := g.argument("t")
	hashes, n := g.slice("hashes")
	base := g.loadGeometry(table)
	g.loop(n, 1, func(i reg.Register) { g.PREFETCHT0(g.inBlockOf(base, element(hashes, i, 8))) })
	g.RET()
}

// eachVariant emits body for each variant that the table can name. The usual one
// of each instruction set comes first.
func (g *gen) eachVariant(o operation, table reg.Register, inBatch bool, body func(p prober, variant int)) {
	const avx2, float = 16, 32
	selector, variants, floats := "table_marks", []int{2, avx2 + permuted, 3, 4, avx2 + 2, avx2 + 3}, []int{float + 2, float + 3, float + 4}
	if o == contains {
		selector, variants, floats = "table_finds", []int{1, avx2 + 1, 2, avx2 + 2}, []int{float + 1, float + 2}
	}
	if inBatch {
		variants = append(variants, floats...)
	}
	g.choose(field(table, selector), variants, func(variant int) {
		if set := variant &^ 15; set == avx2 {
			body(&probe256{gen: g}, variant&15)
		} else {
			body(&probe512{gen: g, ifma: set != float}, variant&15)
		}
	})
}

// loadGeometry returns the array's address, and leaves its bytes in DX.
func (g *gen) loadGeometry(table reg.Register) reg.Register {
	base := g.GP64()
	g.MOVQ(field(table, "table_base"), base)
	g.MOVQ(field(table, "table_bytes"), reg.RDX)
	return base
}

// inBlockOf addresses some byte of a hash's block, which is enough to prefetch it.
func (g *gen) inBlockOf(base reg.Register, hash mem) mem {
	offset := g.GP64()
	g.MULXQ(hash, offset, offset) // the high half wins
	return element(base, offset, 1)
}

func (g *gen) blockOf(base reg.Register, hash mem) mem {
	block := g.inBlockOf(base, hash)
	g.ANDQ(i8(-64), block.Index)
	return block
}

func (g *gen) single(o operation) {
	signature := "func(t *byte, hash uint64)"
	if o != add {
		signature += " bool"
	}
	g.function(string(o)+"Vector", signature)
	table := g.argument("t")
	hash, _ := g.Param("hash").Resolve()
	block := g.blockOf(g.loadGeometry(table), hash.Addr)
	g.eachVariant(o, table, false, func(p prober, variant int) {
		p.prepare(o, variant, table, false)(hash.Addr, block)
		if o != add {
			result, _ := g.ReturnIndex(0).Resolve()
			g.SETEQ(result.Addr)
		}
		p.leave()
	})
}

func (g *gen) missing() {
	g.function("missingVector", "func(t *byte, hash uint64, bits *uint64) uint32")
	table := g.argument("t")
	hash, _ := g.Param("hash").Resolve()
	block := g.blockOf(g.loadGeometry(table), hash.Addr)
	// Ask for the line as a writer, so that it does not come once to be read and
	// again to be written. Go's assembler has no name for PREFETCHW (AX).
	g.LEAQ(block, reg.RAX)
	for _, code := range []u8{0x0f, 0x0d, 0x08} {
		g.Instruction(&ir.Instruction{Opcode: "BYTE", Operands: []op{code}, Inputs: []op{reg.RAX}})
	}
	g.Load(g.Param("bits"), reg.RDI)
	g.eachVariant(missing, table, false, func(p prober, variant int) {
		p.prepare(missing, variant, table, false)(hash.Addr, block)
		g.Store(reg.EAX, g.ReturnIndex(0))
		p.leave()
	})
}

func (g *gen) batch(o operation) {
	var out reg.Register
	if o == add {
		g.function("addManyVector", "func(t *byte, hashes []uint64, next *uint64)")
	} else {
		g.function(string(o)+"ManyVector", "func(t *byte, hashes []uint64, next *uint64, out *bool)")
		out = g.argument("out")
	}
	table, next := g.argument("t"), g.argument("next")
	hashes, n := g.slice("hashes")
	base := g.loadGeometry(table)
	g.eachVariant(o, table, true, func(p prober, variant int) {
		probe := p.prepare(o, variant, table, true)
		g.choose(field(table, "table_far"), []int{0, 1}, func(far int) {
			g.unrolled(n, 4, func(i reg.Register, count int) {
				blocks := make([]mem, count)
				for j := range blocks {
					blocks[j] = g.blockOf(base, element(hashes, i, 8).Offset(8*j))
				}
				for j, block := range blocks {
					[]func(op){g.PREFETCHT0, g.PREFETCHT1}[far](g.inBlockOf(base, element(next, i, 8).Offset(8*j)))
					probe(element(hashes, i, 8).Offset(8*j), block)
					if o != add {
						g.SETEQ(element(out, i, 1).Offset(j))
					}
				}
			})
			p.leave()
		})
	})
}

// groupRow addresses row r of group i of a table's find or mark.
func groupRow(table reg.Register, name string, i, r int) mem {
	return field(table, name).Offset(192*i + 64*r)
}
