package testkit

import (
	"encoding/binary"
	"math/big"
	"slices"
	"strings"
)

// These are slow, plain models of the keys of typed values.

// InstantKey is the key of a number of ticks since 1970.
func InstantKey(ticks, perSecond int64) []byte {
	seconds, rest := new(big.Int).DivMod(big.NewInt(ticks), big.NewInt(perSecond), new(big.Int))
	key := binary.LittleEndian.AppendUint64(nil, uint64(seconds.Int64()))
	return binary.LittleEndian.AppendUint64(key, uint64(rest.Int64()*(1e9/perSecond)))
}

// DateKey is the key of a number of days since 1970.
func DateKey(days int32) []byte { return InstantKey(int64(days)*86400, 1) }

// DecimalKey is the key of a little-endian two's-complement integer over 10^scale.
func DecimalKey(value []byte, scale int) []byte {
	bigEndian := slices.Clone(value)
	slices.Reverse(bigEndian)
	unscaled := new(big.Int).SetBytes(bigEndian)
	if bigEndian[0] >= 0x80 {
		unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(value))))
	}
	power := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(scale, -scale))), nil))
	if scale > 0 {
		power.Inv(power)
	}
	switch number := power.Mul(power, new(big.Rat).SetInt(unscaled)); {
	case !number.IsInt():
		return []byte(strings.TrimRight(number.FloatString(scale), "0"))
	case number.Num().IsUint64():
		return binary.LittleEndian.AppendUint64(nil, number.Num().Uint64())
	case number.Num().IsInt64():
		return binary.LittleEndian.AppendUint64(nil, uint64(number.Num().Int64()))
	default:
		return []byte(number.Num().String())
	}
}

// DecimalBytes is a number as a little-endian two's-complement integer of width bytes.
func DecimalBytes(number *big.Int, width int) []byte {
	modulus := new(big.Int).Lsh(big.NewInt(1), uint(8*width))
	value := new(big.Int).Mod(number, modulus).FillBytes(make([]byte, width))
	slices.Reverse(value)
	return value
}

// RowKey is the key of a row whose members have these keys.
func RowKey(members ...[]byte) (key []byte) {
	for _, member := range members {
		key = append(binary.LittleEndian.AppendUint32(key, uint32(len(member))), member...)
	}
	return key
}
