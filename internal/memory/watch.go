package memory

import (
	"math/bits"
	"runtime"
	"runtime/metrics"
	"sync"
	"weak"
)

// In a Go program, any goroutine that can reach a mapped region may be reading it. So only the
// garbage collector can say when to unmap it. The collector cannot see mappings, though, and left
// alone it might never run. This file keeps count of them, and runs it when they pile up.

// watch is what is needed to unmap a region, without keeping it reachable.
type watch struct {
	bytes   []byte
	region  weak.Pointer[Region]
	retired bool // whether its memory has been given back already, and only its addresses are left
}

var watched struct {
	sync.Mutex
	all map[*watch]struct{}
	// The bytes of the regions that are in use, and how many those were after the last collection.
	resident, survived uint64
	// The bytes and the number of the regions that have been retired since then.
	retiredBytes, retiredCount uint64
}

// How much may pile up before a collection.
const (
	leastGarbage    = 16 << 20
	mostRetired     = 1024
	mostRetiredSize = 1 << (bits.UintSize/8 + 24 + bits.UintSize/16) // 1 GiB of 32-bit addresses, 64 GiB of 64-bit ones
)

// Watch has the garbage collector unmap a mapped region once the Region is unreachable. A region
// on Go's heap needs no such help.
func (r *Region) Watch() {
	if r == nil || r.Source == FromHeap || r.watch != nil {
		return
	}
	r.watch = &watch{bytes: r.Bytes, region: weak.Make(r)}
	runtime.AddCleanup(r, func(w *watch) {
		watched.Lock()
		defer watched.Unlock()
		w.end()
	}, r.watch)

	watched.Lock()
	defer watched.Unlock()
	if watched.all == nil {
		watched.all = map[*watch]struct{}{}
	}
	watched.all[r.watch] = struct{}{}
	watched.resident += uint64(len(r.Bytes))
}

// end unmaps the region, unless that has been done. The caller holds the lock.
func (w *watch) end() {
	if _, mapped := watched.all[w]; mapped {
		delete(watched.all, w)
		w.leave()
		releaseMapping(w.bytes)
	}
}

// leave stops counting the region as resident. The caller holds the lock.
func (w *watch) leave() {
	if !w.retired {
		w.retired = true
		watched.resident -= uint64(len(w.bytes))
		watched.survived = min(watched.survived, watched.resident)
	}
}

// retire gives back a region's memory, and leaves zeros at its addresses for any late reader.
func (w *watch) retire() {
	replaceWithZeros(w.bytes)
	watched.Lock()
	defer watched.Unlock()
	w.leave()
	watched.retiredBytes += uint64(len(w.bytes))
	watched.retiredCount++
}

// MakeRoom comes before size bytes are mapped for a new filter. It collects if there may be half
// as much garbage as there was in use, so a program that keeps replacing a filter, and never
// closes one, holds two or three at most.
func MakeRoom(size uint64) {
	if size <= heapLimit {
		return
	}
	watched.Lock()
	piled := watched.retiredCount >= mostRetired || watched.retiredBytes >= mostRetiredSize
	unseen, allowed := watched.resident-watched.survived, max(leastGarbage, watched.survived/2)
	due := watched.resident > 0 && unseen+size > allowed
	watched.Unlock()
	if piled || due && unseen+size > heapToScan()/8 { // a collection costs time in proportion to the heap
		collect()
	}
}

func heapToScan() uint64 {
	sample := []metrics.Sample{{Name: "/gc/scan/heap:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// collect unmaps every region that has become unreachable, and reports whether there was one.
func collect() (found bool) {
	watched.Lock()
	before := len(watched.all)
	watched.Unlock()
	if before == 0 {
		return false
	}
	runtime.GC()
	watched.Lock()
	defer watched.Unlock()
	for w := range watched.all {
		if w.region.Value() == nil { // its cleanup would come too late for the caller
			w.end()
		}
	}
	watched.survived, watched.retiredBytes, watched.retiredCount = watched.resident, 0, 0
	return len(watched.all) < before
}
