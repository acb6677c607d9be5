package ohbf

import (
	"github.com/ohbf/ohbf/internal/engine"
)

// AddMany adds the keys.
func (f *Filter) AddMany(keys Keys) { f.core.Apply(engine.Add, &keys.batch, nil) }

// ContainsMany sets out[i] to what [Filter.Contains] returns for key i.
// It panics if out is shorter than the batch.
func (f *Filter) ContainsMany(keys Keys, out []bool) { f.core.Apply(engine.Contains, &keys.batch, out) }

// TestAndAddMany sets out[i] to what [Filter.TestAndAdd] returns for key i,
// taking the keys in order: the second of two equal keys was there already.
// It panics if out is shorter than the batch.
func (f *Filter) TestAndAddMany(keys Keys, out []bool) {
	f.core.Apply(engine.TestAndAdd, &keys.batch, out)
}
