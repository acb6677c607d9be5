package engine

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/ohbf/ohbf/internal/relaxed"
)

// Stage i of a growing filter holds max(capacity, 1024)·2^i keys at 0.15·0.85^i of
// the rate, so the stages' rates add up to less than it at any size.
const (
	leastStage = 1024
	firstShare = 0.15
	shareDecay = 0.85
	maxStages  = 32 // more than the limit on bits allows
)

func stageDemand(capacity uint64, rate float64, i int) (uint64, float64) {
	rate *= firstShare
	for range i {
		rate *= shareDecay
	}
	return stageCapacity(capacity, i), rate
}

func stageCapacity(capacity uint64, i int) uint64 {
	if capacity = max(capacity, leastStage); bits.LeadingZeros64(capacity) < i {
		return math.MaxUint64
	}
	return capacity << i
}

func firstStageDemand(capacity uint64, rate float64) (uint64, float64) {
	return stageDemand(capacity, rate, 0)
}

// stageLayout is the layout of a stage: the one asked for, as far as that reaches.
func stageLayout(asked Layout, rate float64) Layout {
	if rate < layouts[asked].leastRate() {
		return Partitioned
	}
	return asked
}

// stageDescription describes a stage, which is a plain filter. Its len is the number
// of keys that count towards filling it.
func stageDescription(s Shape) *Description {
	return &Description{Shape: s, Traits: Traits{Kind: Plain}}
}

// chain is the probe and the contents of a growing filter: a list of plain stages
// that share one hash of each key.
type chain struct {
	plainContents
	first  Shape
	traits Traits
	locks  keyLocks

	// active is a control word: how many stages are in use. This process may have
	// more of them, after a clear, or fewer, after another process has grown the file.
	active   *uint64
	attached atomic.Pointer[[]*Filter]

	growing sync.Mutex // held to change the list
	store   stageStore
	options Options // for the stages

	trouble atomic.Pointer[trouble] // nil when all is well
}

// trouble is why the chain lacks a stage that it needs.
type trouble struct {
	error
	blind   bool   // another process has the stage, so lookups cannot be answered
	retryAt uint64 // otherwise, the len of the newest stage at which to try again
}

// stageStore is where a chain's stages lie.
type stageStore interface {
	// create makes stage i, which is empty. The earlier stages are attached.
	create(earlier []*Filter, s Shape, o *Options) (Filter, error)
	// attach finds a stage that another process or another runtime has made.
	attach(earlier []*Filter, o *Options) (Filter, error)
	close()
}

func newChain(f *Filter, c control, o *Options) *chain {
	ch := &chain{first: f.shape, traits: f.traits, locks: c.locks, active: &c.state[0]}
	ch.options = Options{Concurrent: o.Concurrent, ReadOnly: o.ReadOnly, Host: o.Host, anyHash: true}
	ch.attached.Store(new([]*Filter))
	if f.traits.Shared {
		ch.store = newFileStages(f, c, o)
	} else {
		ch.store = ownStages(c.state[lineSize/8:])
	}
	return ch
}

// stages returns a growing filter's stages, or nil for any other kind.
func (f *Filter) stages() []*Filter {
	if c, grows := f.contents.(*chain); grows {
		return c.stages()
	}
	return nil
}

func (c *chain) stages() []*Filter {
	stages, _ := c.current()
	return stages
}

func (c *chain) wanted() uint64 { return max(1, atomic.LoadUint64(c.active)) }

// current returns the stages in use, and whether this process has all of them.
func (c *chain) current() (stages []*Filter, all bool) {
	active := c.wanted()
	if stages = *c.attached.Load(); active <= uint64(len(stages)) {
		return stages[:active], true
	}
	if err := c.attachUpTo(active); err != nil {
		c.trouble.Store(&trouble{error: fmt.Errorf("ohbf: cannot reach the filter's newest stage, so every key reads as present: %w", err), blind: true})
		return *c.attached.Load(), false
	}
	c.trouble.Store(nil)
	return (*c.attached.Load())[:active], true
}

func (c *chain) attachUpTo(count uint64) error {
	if count > maxStages {
		return failure(ErrCorrupt, "it has %d stages; the limit is %d", count, maxStages)
	}
	c.growing.Lock()
	defer c.growing.Unlock()
	for uint64(len(*c.attached.Load())) < count {
		stage, err := c.store.attach(*c.attached.Load(), &c.options)
		if err != nil {
			return err
		}
		c.append(&stage)
	}
	return nil
}

func (c *chain) append(stage *Filter) {
	c.attached.Store(new(append(slices.Clip(*c.attached.Load()), stage)))
}

// adopt appends a stage that has been loaded, and puts it into use.
func (c *chain) adopt(stage *Filter) {
	c.store.(ownStages).note(int(*c.active), stage.region)
	c.append(stage)
	*c.active++
}

// withRoom returns the stage for a new key, and grows the chain if the newest is
// full. If it cannot grow, the newest takes more keys than it was made for.
func (c *chain) withRoom() *Filter {
	const retryAfter = 1024 // keys
	for {
		stages, all := c.current()
		newest := stages[len(stages)-1]
		filled := atomic.LoadUint64(newest.tally.first)
		if !all || filled < stageCapacity(c.traits.Capacity, len(stages)-1) {
			return newest
		}
		if t := c.trouble.Load(); t != nil && !t.blind && filled < t.retryAt {
			return newest
		}
		if err := c.grow(len(stages)); err != nil {
			c.trouble.Store(&trouble{error: fmt.Errorf("ohbf: the keys were added, but the filter cannot grow, so its rate will rise: %w", err), retryAt: filled + retryAfter})
			return newest
		}
		c.trouble.Store(nil)
	}
}

// grow puts stage i into use, unless another writer has.
func (c *chain) grow(i int) error {
	if i == maxStages {
		return invalid("it has %d stages, which is the limit", i)
	}
	capacity, rate := stageDemand(c.traits.Capacity, c.traits.Rate, i)
	chosen, err := planFor(stageLayout(c.first.layout, rate), capacity, rate)
	if err != nil {
		return err
	}
	return c.use(i, Shape{chosen.geometry, c.first.hash, c.first.seed, chosen.blocks})
}

// use puts stage i into use, and first makes it with this shape if need be.
func (c *chain) use(i int, s Shape) error {
	c.growing.Lock()
	defer c.growing.Unlock()
	if earlier := *c.attached.Load(); len(earlier) == i {
		stage, err := c.store.create(earlier, s, &c.options)
		if err != nil {
			return err
		}
		c.append(&stage)
	}
	if active := atomic.LoadUint64(c.active); active <= uint64(i) {
		atomic.CompareAndSwapUint64(c.active, active, uint64(i)+1)
	}
	return nil
}

// countIn counts a key towards filling a stage. That is one word, so that every
// writer can afford to read it.
func (c *chain) countIn(stage *Filter) {
	if c.locks.needed() {
		atomic.AddUint64(stage.tally.first, 1)
	} else {
		relaxed.Add(stage.tally.first, 1)
	}
}

// clear goes back to one stage. It keeps the others' memory, since readers may be in it.
func (c *chain) clear(*Filter) {
	c.current() // to have every stage that holds keys
	atomic.StoreUint64(c.active, 1)
	for _, stage := range *c.attached.Load() {
		stage.Clear()
	}
	c.trouble.Store(nil)
}

func (c *chain) close() {
	for _, stage := range *c.attached.Load() {
		stage.Close()
	}
	c.store.close()
}

// Trouble returns why a growing filter lacks a stage that an operation needs, or nil.
func (f *Filter) Trouble(op Operation) error {
	if c, grows := f.contents.(*chain); grows {
		if t := c.trouble.Load(); t != nil && (t.blind || op != Contains) {
			if t.blind && c.wanted() <= uint64(len(*c.attached.Load())) {
				return nil // another process has cleared the filter, so the stage is out of use
			}
			return t.error
		}
	}
	return nil
}
