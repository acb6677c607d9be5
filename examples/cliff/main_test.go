package main

// The keys and hashes are fixed, so the observed rates are the same on every run.
func Example() {
	main()
	// Output:
	// False positives with one hash over [13693 13697 13709 13711 13721 13723 13729]
	//   keys    theory  one hash  double hashing
	//   5000    0.025%    0.024%          0.026%
	//  10000    0.998%    1.014%          1.015%
	//  20000   15.680%   15.671%         15.714%
	//
	// The cliff: 10000 keys in 7 partitions of 13312 bits
	//   if the positions were independent   1.1%
	//   one partition alone                52.8%
	//   observed                           53.0%
	//
	// FromSizes will not build it:
	//   ohbf: sizes are not pairwise coprime: 13312 and 13312 share the factor 13312
}
