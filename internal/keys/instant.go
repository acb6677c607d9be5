package keys

const (
	instantSize  = 16
	secondsInDay = 24 * 60 * 60
)

// AppendInstant appends the key of an instant: whole seconds since 1970, rounded down,
// and then nanoseconds.
func AppendInstant(dst []byte, seconds, nanoseconds int64) []byte {
	return le.AppendUint64(le.AppendUint64(dst, uint64(seconds)), uint64(nanoseconds))
}

// putInstant writes that key after its length, and returns the size of both.
func putInstant(dst []byte, seconds, nanoseconds int64) int {
	member := (*[lengthSize + instantSize]byte)(dst)
	le.PutUint32(member[:], instantSize)
	le.PutUint64(member[lengthSize:], uint64(seconds))
	le.PutUint64(member[lengthSize+8:], uint64(nanoseconds))
	return len(member)
}

// putInstants is Column.put for instants. Each unit has its own case, since dividing by
// a constant is several times faster.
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
		ends[i] += putInstant(dst[ends[i]:], seconds, nanoseconds)
	}
}

func splitSeconds(ticks, perSecond int64) (seconds, nanoseconds int64) {
	seconds, rest := ticks/perSecond, ticks%perSecond
	before := rest >> 63 // -1 if the division rounded up, as it does before 1970
	return seconds + before, (rest + before&perSecond) * (1e9 / perSecond)
}
