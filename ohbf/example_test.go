package ohbf_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/ohbf/ohbf/ohbf"
)

func Example() {
	f, err := ohbf.New(100_000, 0.01)
	if err != nil {
		log.Fatal(err)
	}
	defer f.Close()
	f.AddString("alice")
	fmt.Println(f.ContainsString("alice"), f.ContainsString("bob"))
	// Output: true false
}

func ExamplePlan() {
	plan, err := ohbf.Plan(1_000_000_000, 0.01, ohbf.WithLayout(ohbf.Blocked))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d MB, k = %d\n", plan.Bytes/1e6, plan.K)
	// Output: 1245 MB, k = 6
}

func ExampleFilter_TestAndAddMany() {
	f, err := ohbf.New(1000, 0.001, ohbf.WithLayout(ohbf.Blocked))
	if err != nil {
		log.Fatal(err)
	}
	urls := []string{"/", "/about", "/", "/contact"}
	seen := make([]bool, len(urls))
	f.TestAndAddMany(ohbf.StringKeys(urls), seen)
	fmt.Println(seen, f.Len())
	// Output: [false false true false] 3
}

func ExampleFilter_AddHash() {
	f, err := ohbf.FromSizes([]uint64{5, 7, 11}, ohbf.WithHash(ohbf.External))
	if err != nil {
		log.Fatal(err)
	}
	f.AddHash(100)
	f.AddHash(37)
	fmt.Println(f.PositionsHash(345), f.ContainsHash(345)) // a false positive
	// Output: [0 2 4] true
}

func ExampleOpen() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "users.ohbf")

	built, err := ohbf.New(1000, 0.01)
	if err != nil {
		log.Fatal(err)
	}
	built.AddUint64(42)
	if err := built.Save(path); err != nil {
		log.Fatal(err)
	}

	shared, err := ohbf.Open(path)
	if err != nil {
		log.Fatal(err)
	}
	defer shared.Close()
	fmt.Println(shared.ContainsUint64(42))
	// Output: true
}

func ExampleWithTTL() {
	f, err := ohbf.New(1000, 0.001, ohbf.WithLayout(ohbf.Blocked), ohbf.WithTTL(24*time.Hour), ohbf.ManualClock())
	if err != nil {
		log.Fatal(err)
	}
	start := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	for _, hours := range []time.Duration{0, 12, 30} {
		if err := f.Advance(start.Add(hours * time.Hour)); err != nil {
			log.Fatal(err)
		}
		fmt.Println("seen:", f.TestAndAddString("/news"))
	}
	// Output:
	// seen: false
	// seen: true
	// seen: false
}

func ExampleCounting() {
	f, err := ohbf.New(1000, 0.001, ohbf.WithLayout(ohbf.Blocked), ohbf.Counting())
	if err != nil {
		log.Fatal(err)
	}
	f.AddString("alice")
	fmt.Println(f.RemoveString("alice"), f.ContainsString("alice"), f.RemoveString("alice"))
	// Output: true false false
}
