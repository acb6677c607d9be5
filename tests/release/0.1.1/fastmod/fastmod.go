// Package fastmod holds the declarations of release 0.1.1, with no behaviour.
package fastmod

import "errors"

var ErrDivisor = errors.New("fastmod: a divisor must be at least 2")

func Kernel() string { panic(0) }

type Divisor struct {
	_ uint64 // comparable
}

func New(m uint64) (*Divisor, error)                        { panic(0) }
func (d *Divisor) Mod(x uint64) uint64                      { panic(0) }
func (d *Divisor) ModMany(dst, src []uint64)                { panic(0) }
func (d *Divisor) ModWide(lanes []uint64) uint64            { panic(0) }
func (d *Divisor) ModWideMany(dst, src []uint64, lanes int) { panic(0) }
func (d *Divisor) Value() uint64                            { panic(0) }

type Set struct {
	_ []Divisor // not comparable
}

func NewSet(divisors []uint64) (*Set, error)            { panic(0) }
func (s *Set) At(p int) *Divisor                        { panic(0) }
func (s *Set) Len() int                                 { panic(0) }
func (s *Set) Mod(dst []uint64, x uint64)               { panic(0) }
func (s *Set) ModMany(dst, src []uint64)                { panic(0) }
func (s *Set) ModWide(dst, lanes []uint64)              { panic(0) }
func (s *Set) ModWideMany(dst, src []uint64, lanes int) { panic(0) }
