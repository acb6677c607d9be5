module github.com/ohbf/ohbf/examples/kmers

go 1.26.0

require (
	github.com/ohbf/ohbf v0.0.0
	github.com/shenwei356/bio v0.15.2
	github.com/stretchr/testify v1.12.1
)

require (
	github.com/dsnet/compress v0.0.1 // indirect
	github.com/elliotwutingfeng/asciiset v0.0.0-20260801111138-45c5fff54b41 // indirect
	github.com/klauspost/compress v1.19.2 // indirect
	github.com/klauspost/cpuid/v2 v2.4.2 // indirect
	github.com/klauspost/pgzip v1.2.6 // indirect
	github.com/pierrec/lz4/v4 v4.2.0 // indirect
	github.com/shenwei356/util v0.5.6 // indirect
	github.com/shenwei356/xopen v0.4.0 // indirect
	github.com/ulikunitz/xz v0.5.16 // indirect
	github.com/zeebo/xxh3 v1.2.1 // indirect
	go.yaml.in/yaml/v3 v3.0.5 // indirect
	golang.org/x/crypto v0.62.0 // indirect
	golang.org/x/sys v0.51.0 // indirect
)

replace github.com/ohbf/ohbf => ../..
