//go:build !race

package ohbf_test

const raceDetector = false
