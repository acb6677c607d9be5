package main

import (
	"slices"

	"github.com/mmcloughlin/avo/reg"
)

// batchStep is the number of hashes that a turn of a batch's loop probes.
const batchStep = 4

// blockedBatch emits the loops of a kernel that probes one run while it prefetches the next.
type blockedBatch struct {
	*gen
	o                          operation
	hashes, n, next, out, base reg.Register
	prefetch                   func(hash mem)
}

func (g *gen) batch(o operation) {
	b := &blockedBatch{gen: g, o: o}
	if o == add {
		g.function("addManyVector", "func(a *byte, hashes []uint64, next *uint64)")
	} else {
		g.function(string(o)+"ManyVector", "func(a *byte, hashes []uint64, next *uint64, out *bool)")
		b.out = g.argument("out")
	}
	array := g.argument("a")
	b.next = g.argument("next")
	b.hashes, b.n = g.slice("hashes")
	b.base = g.loadWords(array)
	table := g.loadTable(array, "batch")
	selector, variants := "table_marking", slices.Concat(marking, floatMarking)
	if o == contains {
		selector, variants = "table_finding", slices.Concat(finding, floatFinding)
	}
	g.eachVariant(field(table, selector), variants, func(p prober, v variant) {
		loop := b.prepare(p, v, table)
		emit := func(prefetch func(hash mem)) {
			b.prefetch = prefetch
			loop()
			p.tidy()
			g.RET()
		}
		far := g.newLabel("far")
		g.compareWithConstant("CMPQ", reg.RDX, "nearBytes")
		g.JA(far)
		emit(func(hash mem) { g.PREFETCHT0(g.nearBlockOf(b.base, hash)) })
		g.place(far)
		emit(func(hash mem) { g.PREFETCHT1(g.inBlockOf(b.base, hash)) })
	})
}

// prepare emits a variant's set-up, and returns what emits its loop.
func (b *blockedBatch) prepare(p prober, v variant, table reg.Register) (loop func()) {
	if avx2, ok := p.(*probe256); ok && (b.o == add && v == permuted || b.o == contains && v.passes == 1) {
		s := avx2.prepareStages(b.o, v, table, true)
		return func() { b.pipelined(avx2, s) }
	}
	probe := p.prepare(b.o, v, table, true)
	return func() {
		b.unrolled(b.n, batchStep, func(i reg.Register, count int) {
			b.turn(i, count, func(_ int, w work) { probe(w) })
		})
	}
}

func (b *blockedBatch) hash(i reg.Register, j int) mem { return element(b.hashes, i, 8).Offset(8 * j) }

// turn emits the work on count hashes, from number i on.
func (b *blockedBatch) turn(i reg.Register, count int, probe func(j int, w work)) {
	blocks := make([]mem, count)
	for j := range blocks {
		blocks[j] = b.blockOf(b.base, b.hash(i, j))
	}
	for j, block := range blocks {
		b.prefetch(element(b.next, i, 8).Offset(8 * j))
		probe(j, work{hash: b.hash(i, j), block: block})
		if b.o != add {
			b.SETEQ(element(b.out, i, 1).Offset(j))
		}
	}
}

// pipelined reduces each hash two places ahead of the one that it probes. AVX2's
// multiplies take so long that the instructions that wait for them would otherwise
// fill the CPU's scheduler. The last few hashes go one at a time.
func (b *blockedBatch) pipelined(p *probe256, s stages) {
	const ahead = 2
	i, last := b.GP64(), b.GP64()
	top, rest := b.newLabel("loop"), b.newLabel("rest")
	reduce := func(j int) reg.VecVirtual { return s.reduce(p.broadcast(b.hash(i, j))) }

	b.XORL(i.As32(), i.As32())
	b.MOVQ(b.n, last)
	b.SUBQ(u8(batchStep+ahead), last)
	b.JB(rest)
	reduced := []reg.VecVirtual{reduce(0), reduce(1)}
	b.place(top)
	b.turn(i, batchStep, func(j int, w work) {
		reduced = append(reduced, reduce(j+ahead))
		s.probe(reduced[j], w)
	})
	for j := range ahead {
		b.VMOVDQA(reduced[batchStep+j], reduced[j])
	}
	b.ADDQ(u8(batchStep), i)
	b.CMPQ(i, last)
	b.JBE(top)

	b.place(rest)
	b.turn(i, 1, func(_ int, w work) { s.probe(reduce(0), w) })
	b.ADDQ(u8(1), i)
	b.CMPQ(i, b.n)
	b.JB(rest)
}
