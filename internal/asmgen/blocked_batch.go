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
	if avx2, ok := p.(*probe256); ok && (v == permuted || b.o == contains && v.passes == 1) {
		s := avx2.prepareStages(b.o, v, table, true)
		return func() { b.inSteps(avx2, s) }
	}
	probe := p.prepare(b.o, v, table, true)
	return func() {
		b.unrolled(b.n, batchStep, func(i reg.Register, count int) {
			for j, block := range b.blocks(i, count) {
				b.probe(i, j, block, probe)
			}
		})
	}
}

func (b *blockedBatch) hash(i reg.Register, j int) mem { return element(b.hashes, i, 8).Offset(8 * j) }

// blocks finds the blocks of count hashes, from number i on.
func (b *blockedBatch) blocks(i reg.Register, count int) []mem {
	blocks := make([]mem, count)
	for j := range blocks {
		blocks[j] = b.blockOf(b.base, b.hash(i, j))
	}
	return blocks
}

// probe emits the work on hash number i + j.
func (b *blockedBatch) probe(i reg.Register, j int, block mem, probe func(work)) {
	b.prefetch(element(b.next, i, 8).Offset(8 * j))
	probe(work{hash: b.hash(i, j), block: block})
	if b.o != add {
		b.SETEQ(element(b.out, i, 1).Offset(j))
	}
}

// inSteps emits a pipeline that reduces hashes ahead of the one that it probes.
func (b *blockedBatch) inSteps(p *probe256, s stages) {
	gap := 2
	if b.o == contains { // it has more steps, and registers for only one hash in each
		gap = 1
	}
	b.pipelined(b.n, pipeline{width: 1, unroll: batchStep, gap: gap, steps: func(i reg.Register, count int) []step {
		blocks := b.blocks(i, count)
		var steps []step
		for _, reduce := range s.reduce {
			steps = append(steps, func(j int, in []vector) []vector {
				if len(in) == 0 {
					in = []vector{p.broadcast(b.hash(i, j))}
				}
				return []vector{reduce(in[0])}
			})
		}
		return append(steps, func(j int, in []vector) []vector {
			b.probe(i, j, blocks[j], func(w work) { s.probe(in[0], w) })
			return nil
		})
	}})
}
