package engine

import "sync"

// memoLimit bounds a memo, and so the memory that it keeps: a few megabytes.
const memoLimit = 4096

// memo remembers results that are costly to work out. When it is full it
// forgets them all, which only means working some out again.
type memo[Key comparable, Value any] struct {
	lock   sync.RWMutex
	values map[Key]Value
}

func (m *memo[Key, Value]) get(key Key) (Value, bool) {
	m.lock.RLock()
	defer m.lock.RUnlock()
	value, found := m.values[key]
	return value, found
}

func (m *memo[Key, Value]) put(key Key, value Value) {
	m.lock.Lock()
	defer m.lock.Unlock()
	if m.values == nil || len(m.values) >= memoLimit {
		m.values = map[Key]Value{}
	}
	m.values[key] = value
}
