package main

import (
	"maps"

	"github.com/mmcloughlin/avo/reg"
)

// A pipeline is a loop whose work on an item is cut into steps, each of which runs some items
// ahead of the next. A long chain of vector instructions would otherwise fill the CPU's scheduler
// with instructions that only wait.
type pipeline struct {
	width  int // the elements in an item
	unroll int // the items in a turn of the loop
	gap    int // how many items a step is ahead of the next
	// steps emits the start of a turn that finishes count items, from element i on.
	steps func(i reg.Register, count int) []step
}

// A step emits a part of the work on item j of a turn. It hands vectors on to the next step.
type step func(j int, in []vector) []vector

// pipelined does n elements, which are a whole number of items.
func (g *gen) pipelined(n reg.Register, p pipeline) {
	i, last := g.GP64(), g.GP64()
	top, rest, done := g.newLabel("loop"), g.newLabel("rest"), g.newLabel("done")
	g.XORL(i.As32(), i.As32())
	early := p.steps(i, 0)
	depth := (len(early) - 1) * p.gap
	held := map[int][]vector{} // for each item under way
	// run emits the work during which the items from first up to end finish, of those below limit.
	run := func(steps []step, first, end, limit int) {
		for finishing := first; finishing < end; finishing++ {
			for s := len(steps) - 1; s >= 0; s-- {
				if j := finishing + depth - s*p.gap; j >= 0 && j < limit {
					held[j] = steps[s](j, held[j])
				}
			}
		}
	}

	g.MOVQ(n, last)
	g.SUBQ(u8((depth+p.unroll)*p.width), last)
	g.JB(rest)
	run(early, -depth, 0, depth)
	atTop := maps.Clone(held)
	g.place(top)
	run(p.steps(i, p.unroll), 0, p.unroll, p.unroll+depth)
	for j := range depth {
		for v := range atTop[j] {
			g.VMOVDQA(held[p.unroll+j][v], atTop[j][v])
		}
	}
	g.ADDQ(u8(p.unroll*p.width), i)
	g.CMPQ(i, last)
	g.JBE(top)
	held = atTop
	run(p.steps(i, depth), 0, depth, depth)
	g.ADDQ(u8(depth*p.width), i)

	g.place(rest) // one item at a time
	g.CMPQ(i, n)
	g.JAE(done)
	run(p.steps(i, 1), -depth, 1, 1)
	g.ADDQ(u8(p.width), i)
	g.JMP(rest)
	g.place(done)
}
