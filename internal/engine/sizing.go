package engine

import (
	"cmp"
	"math"
	"strings"

	"github.com/ohbf/ohbf/internal/kernel"
)

type planKey struct {
	layout   Layout
	level    kernel.Level
	capacity uint64
	rate     float64
}

type plan struct {
	*geometry
	blocks uint64
}

// plans spares the search for sizes, which takes far longer than the rest of
// making a small filter.
var plans memo[planKey, plan]

// Plan returns the shape that holds capacity keys at a false-positive rate.
func Plan(capacity uint64, rate float64, o *Options) (Shape, error) {
	switch {
	case capacity < 1:
		return Shape{}, invalid("capacity is 0; it must be at least 1")
	case !(rate > 0 && rate < 1):
		return Shape{}, invalid("rate is %v; it must be above 0 and below 1", rate)
	case o.Blocks != 0:
		return Shape{}, invalid("blocks goes with explicit sizes; here capacity and rate decide it")
	}
	asked := o.withDefaults()
	if err := cmp.Or(asked.checkChoices(), o.check()); err != nil {
		return Shape{}, err
	}
	chosen, err := planFor(asked.layout, capacity, rate)
	if err != nil {
		return Shape{}, err
	}
	return Shape{chosen.geometry, asked.hash, asked.seed, chosen.blocks}, checkCollisions(asked.hash, capacity, rate)
}

func planFor(layout Layout, capacity uint64, rate float64) (plan, error) {
	key := planKey{layout, kernel.Active, capacity, rate}
	if chosen, seen := plans.get(key); seen {
		return chosen, nil
	}
	sizes, blocks, err := layouts[layout].choose(capacity, rate)
	if err != nil {
		return plan{}, err
	}
	g, err := geometryOf(layout, sizes)
	if err != nil {
		return plan{}, err
	}
	plans.put(key, plan{g, blocks})
	return plan{g, blocks}, nil
}

// checkCollisions refuses a rate that keys with equal hashes would spoil by
// themselves. Only a short hash of fixed length can come near that.
func checkCollisions(hash Hash, capacity uint64, rate float64) error {
	bits := 8 * hashes[hash].digestLimit
	if hashes[hash].adjustable || bits == 0 {
		return nil
	}
	if floor := math.Ldexp(float64(capacity), -bits); floor > rate/100 {
		return invalid("rate %v is too low for %d keys with %s, whose %d bits alone collide at %.2g; use BLAKE2b",
			rate, capacity, strings.ToUpper(hash.String()), bits, floor)
	}
	return nil
}
