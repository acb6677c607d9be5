// Package fastmod computes exact remainders by a divisor known in advance,
// with multiplications in place of division.
//
// A [Divisor] reduces a 64-bit value, or a wide value given as 64-bit lanes,
// least significant first. A [Set] does the same for several divisors at once.
// The Many methods work on batches, with AVX2 or AVX-512 where the CPU has it.
// No method allocates, and all are safe for concurrent use.
//
// Wide batches are planar: all the values' lane 0, then all their lane 1, and
// so on. For n values, lane j of value i is src[j*n+i].
//
// The method extends Lemire, Kaser and Kurz, "Faster Remainder by Direct
// Computation" (2019): the fractional part of x/m, times m, is the remainder.
// Lane j adds x[j] times the fractional part of 2^(64j)/m to that fraction.
package fastmod
