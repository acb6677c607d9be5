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

// Plan describes the filter that holds capacity keys at a false-positive rate.
func Plan(capacity uint64, rate float64, o *Options) (Description, error) {
	switch {
	case capacity < 1:
		return Description{}, invalid("capacity is 0; it must be at least 1")
	case !(rate > 0 && rate < 1):
		return Description{}, invalid("rate is %v; it must be above 0 and below 1", rate)
	case o.Blocks != 0:
		return Description{}, invalid("blocks goes with explicit sizes; here capacity and rate decide it")
	}
	asked, traits := o.withDefaults(), o.traits(capacity, rate)
	if err := cmp.Or(asked.checkChoices(), o.check(), traits.checkTraits()); err != nil {
		return Description{}, err
	}
	keys, shapeRate := kinds[traits.Kind].demand(capacity, rate)
	if traits.Kind == Growing {
		asked.layout = stageLayout(asked.layout, shapeRate)
	}
	chosen, err := planFor(asked.layout, keys, shapeRate)
	if err = cmp.Or(err, checkCollisions(asked.hash, keys, rate)); err != nil {
		return Description{}, err
	}
	return o.describe(Shape{chosen.geometry, asked.hash, asked.seed, chosen.blocks}, capacity, rate)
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

// collisionRate returns the chance that a key has the same hash as one of n others.
// Only a short hash of fixed length has one worth counting.
func (h Hash) collisionRate(n float64) float64 {
	if hashes[h].adjustable || hashes[h].digestLimit == 0 {
		return 0
	}
	return math.Ldexp(n, -8*hashes[h].digestLimit)
}

// checkCollisions refuses a rate that keys with equal hashes would spoil by themselves.
func checkCollisions(hash Hash, capacity uint64, rate float64) error {
	if floor := hash.collisionRate(float64(capacity)); floor > rate/100 {
		return invalid("rate %v is too low for %d keys with %s, whose %d bits alone collide at %.2g; use BLAKE2b",
			rate, capacity, strings.ToUpper(hash.String()), 8*hashes[hash].digestLimit, floor)
	}
	return nil
}
