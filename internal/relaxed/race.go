//go:build race

package relaxed

// RaceDetector reports whether this build has the race detector.
const RaceDetector = true
