package team

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWorkersKeepInStep(t *testing.T) {
	progress := make([]int, 5)
	Run(len(progress), func(team *Team, worker int) {
		for step := 1; step <= 10; step++ {
			progress[worker]++
			assert.True(t, team.Meet())
			assert.Equal(t, slices.Repeat([]int{step}, len(progress)), progress)
			assert.True(t, team.Meet())
		}
	})
}

func TestAPanicStopsTheOthersAndReachesTheCaller(t *testing.T) {
	for failing := range 3 {
		assert.PanicsWithValue(t, "a bug", func() {
			Run(3, func(team *Team, worker int) {
				for team.Meet() {
					if worker == failing {
						panic("a bug")
					}
				}
			})
		})
	}
}
