// Package memo remembers results that are costly to work out.
package memo

import "sync"

// limit bounds a table, and so the memory that it keeps: a few megabytes.
const limit = 4096

// Table is safe for concurrent use, and ready when zeroed. When it is full it forgets every
// result, which only means working some out again.
type Table[Key comparable, Value any] struct {
	lock   sync.RWMutex
	values map[Key]Value
}

// Get returns the result for a key, if the table has it.
func (t *Table[Key, Value]) Get(key Key) (Value, bool) {
	t.lock.RLock()
	defer t.lock.RUnlock()
	value, found := t.values[key]
	return value, found
}

// Put remembers a result.
func (t *Table[Key, Value]) Put(key Key, value Value) {
	t.lock.Lock()
	defer t.lock.Unlock()
	if t.values == nil || len(t.values) >= limit {
		t.values = map[Key]Value{}
	}
	t.values[key] = value
}
