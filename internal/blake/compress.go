package blake

import "math/bits"

// iv is BLAKE2b's initialization vector.
var iv = [8]uint64{
	0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
	0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179,
}

// sigma is the order in which each round takes the message's words. The last
// two of the twelve rounds repeat the first two.
var sigma = [10][blockWords]uint8{
	{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
	{14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3},
	{11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4},
	{7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8},
	{9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13},
	{2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9},
	{12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11},
	{13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10},
	{6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5},
	{10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0},
}

// compress takes one block of message into a state, and writes the result to out: it is the
// function F of RFC 7693. The count is of all the bytes so far, this block's included. For a key's
// last block final is all ones, and otherwise zero.
//
//direct:nosplit
func compress(out, state *[8]uint64, message *[blockWords]uint64, count, final uint64) {
	v0, v1, v2, v3, v4, v5, v6, v7 := state[0], state[1], state[2], state[3], state[4], state[5], state[6], state[7]
	v8, v9, v10, v11, v12, v13, v14, v15 := iv[0], iv[1], iv[2], iv[3], iv[4]^count, iv[5], iv[6]^final, iv[7]
	for round := range uint(12) {
		order := &sigma[round%uint(len(sigma))]
		v0, v4, v8, v12 = mix(v0, v4, v8, v12, message[order[0]%blockWords], message[order[1]%blockWords])
		v1, v5, v9, v13 = mix(v1, v5, v9, v13, message[order[2]%blockWords], message[order[3]%blockWords])
		v2, v6, v10, v14 = mix(v2, v6, v10, v14, message[order[4]%blockWords], message[order[5]%blockWords])
		v3, v7, v11, v15 = mix(v3, v7, v11, v15, message[order[6]%blockWords], message[order[7]%blockWords])
		v0, v5, v10, v15 = mix(v0, v5, v10, v15, message[order[8]%blockWords], message[order[9]%blockWords])
		v1, v6, v11, v12 = mix(v1, v6, v11, v12, message[order[10]%blockWords], message[order[11]%blockWords])
		v2, v7, v8, v13 = mix(v2, v7, v8, v13, message[order[12]%blockWords], message[order[13]%blockWords])
		v3, v4, v9, v14 = mix(v3, v4, v9, v14, message[order[14]%blockWords], message[order[15]%blockWords])
	}
	out[0], out[1] = state[0]^v0^v8, state[1]^v1^v9
	out[2], out[3] = state[2]^v2^v10, state[3]^v3^v11
	out[4], out[5] = state[4]^v4^v12, state[5]^v5^v13
	out[6], out[7] = state[6]^v6^v14, state[7]^v7^v15
}

// mix is the function G of RFC 7693. It is just small enough to inline.
func mix(a, b, c, d, x, y uint64) (_, _, _, _ uint64) {
	a = a + x + b
	d = bits.RotateLeft64(d^a, -32)
	c += d
	b = bits.RotateLeft64(b^c, -24)
	a = a + y + b
	d = bits.RotateLeft64(d^a, -16)
	c += d
	return a, bits.RotateLeft64(b^c, -63), c, d
}
