package keys

const instantSize = 16

// AppendInstant appends the key of an instant: whole seconds since 1970, rounded down,
// and then nanoseconds.
func AppendInstant(dst []byte, seconds, nanoseconds int64) []byte {
	return le.AppendUint64(le.AppendUint64(dst, uint64(seconds)), uint64(nanoseconds))
}

// putInstant writes that key.
func putInstant(dst []byte, seconds, nanoseconds int64) {
	key := (*[instantSize]byte)(dst)
	le.PutUint64(key[:], uint64(seconds))
	le.PutUint64(key[8:], uint64(nanoseconds))
}

// putInstantMember writes that key after its length, and returns the size of both.
func putInstantMember(dst []byte, seconds, nanoseconds int64) int {
	le.PutUint32(dst, instantSize)
	putInstant(dst[lengthSize:], seconds, nanoseconds)
	return lengthSize + instantSize
}

// putInstantsEvery is Column.putEvery for instants. Each unit has its own loop, since
// dividing by a constant is several times faster.
func putInstantsEvery(dst []byte, stride int, ticks []uint64, perSecond int) {
	put := func(perSecond int64) {
		for i, count := range ticks {
			seconds, nanoseconds := splitSeconds(int64(count), perSecond)
			putInstant(dst[i*stride:i*stride+instantSize], seconds, nanoseconds)
		}
	}
	switch perSecond {
	case 1:
		put(1)
	case 1e3:
		put(1e3)
	case 1e6:
		put(1e6)
	default:
		put(1e9)
	}
}

func splitSeconds(ticks, perSecond int64) (seconds, nanoseconds int64) {
	seconds, rest := ticks/perSecond, ticks%perSecond
	before := rest >> 63 // -1 if the division rounded up, as it does before 1970
	return seconds + before, (rest + before&perSecond) * (1e9 / perSecond)
}

// putInstants is Column.put for instants.
func putInstants(dst []byte, rows, ends []int, ticks []uint64, perSecond int) {
	for i, row := range rows {
		seconds, nanoseconds := int64(ticks[row]), int64(0)
		switch perSecond {
		case 1e3:
			seconds, nanoseconds = splitSeconds(seconds, 1e3)
		case 1e6:
			seconds, nanoseconds = splitSeconds(seconds, 1e6)
		case 1e9:
			seconds, nanoseconds = splitSeconds(seconds, 1e9)
		}
		ends[i] += putInstantMember(dst[ends[i]:], seconds, nanoseconds)
	}
}

// secondsOfDate returns the seconds from 1970 to the start of a signed number of days.
func secondsOfDate(days uint32) int64 { return int64(int32(days)) * 24 * 60 * 60 }
