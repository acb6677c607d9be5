package main

import "github.com/ohbf/ohbf/fastmod"

// chained keeps a list of keys in each bucket, and rehashes past a load of 0.75.
type chained struct {
	buckets []*node
	size    *fastmod.Divisor
	count   int
}

type node struct {
	key  string
	next *node
}

func newChained() *chained {
	t := new(chained)
	t.rehash()
	return t
}

// find returns the link to the key's node, or the nil link that ends its list.
func (t *chained) find(key string) **node {
	link := &t.buckets[t.size.Mod(hash(key))]
	for *link != nil && (*link).key != key {
		link = &(*link).next
	}
	return link
}

func (t *chained) Contains(key string) bool { return *t.find(key) != nil }

func (t *chained) Add(key string) {
	if link := t.find(key); *link == nil {
		*link = &node{key: key}
		if t.count++; 4*t.count > 3*len(t.buckets) {
			t.rehash()
		}
	}
}

func (t *chained) Remove(key string) {
	if link := t.find(key); *link != nil {
		*link = (*link).next
		t.count--
	}
}

func (t *chained) rehash() {
	old := t.buckets
	t.size = primeNear(2 * len(old))
	t.buckets = make([]*node, t.size.Value())
	for _, n := range old {
		for n != nil {
			head := &t.buckets[t.size.Mod(hash(n.key))]
			next := n.next
			n.next, *head = *head, n
			n = next
		}
	}
}
