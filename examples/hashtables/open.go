package main

import (
	"math/bits"

	"github.com/ohbf/ohbf/fastmod"
)

// probing is where an open table looks on its i-th try.
type probing int

const (
	linear    probing = iota // h + i
	quadratic                // h + i*i
	double                   // h + i*h2
)

type state uint8

const (
	empty state = iota
	full
	tombstone // a removed key: searches go past it, and adds reuse it
)

// open keeps its keys in the table itself. It rehashes past a load of 0.5,
// tombstones included. Quadratic probing needs that bound: it visits only
// (m+1)/2 of a prime m slots, and one of those must be empty.
type open struct {
	probing     probing
	keys        []string
	states      []state
	size, steps *fastmod.Divisor // m and m-1
	count, used int              // full slots, and those that are not empty
}

func newOpen(p probing) *open {
	t := &open{probing: p}
	t.rehash()
	return t
}

// find returns the key's slot, or else the first slot that could take it.
func (t *open) find(key string) (slot uint64, found bool) {
	h, m := hash(key), t.size.Value()
	step, growth := uint64(1), uint64(0)
	switch t.probing {
	case quadratic:
		growth = 2 // squares are 1, 3, 5, ... apart
	case double:
		step += t.steps.Mod(bits.RotateLeft64(h, 32))
	}
	free := m
	for slot = t.size.Mod(h); ; step += growth {
		state := t.states[slot]
		if state == full && t.keys[slot] == key {
			return slot, true
		}
		if state != full && free == m {
			free = slot
		}
		if state == empty {
			return free, false
		}
		if slot += step; slot >= m {
			slot -= m
		}
	}
}

func (t *open) Contains(key string) bool {
	_, found := t.find(key)
	return found
}

func (t *open) Add(key string) {
	slot, found := t.find(key)
	if found {
		return
	}
	if t.states[slot] == empty {
		t.used++
	}
	t.keys[slot], t.states[slot] = key, full
	t.count++
	if 2*t.used > len(t.keys) {
		t.rehash()
	}
}

func (t *open) Remove(key string) {
	if slot, found := t.find(key); found {
		t.keys[slot], t.states[slot] = "", tombstone
		t.count--
	}
}

// rehash drops the tombstones and leaves a load of 0.25, so it may shrink the table.
func (t *open) rehash() {
	keys, states := t.keys, t.states
	t.size = primeNear(4 * t.count)
	m := t.size.Value()
	t.steps = must(fastmod.New(m - 1))
	t.keys, t.states, t.count, t.used = make([]string, m), make([]state, m), 0, 0
	for slot, key := range keys {
		if states[slot] == full {
			t.Add(key)
		}
	}
}
