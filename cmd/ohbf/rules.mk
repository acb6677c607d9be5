# make build/ohbf  the command. Its tests and linters are those of the root module.

build/ohbf: $(CORE) $(filter-out %_test.go,$(wildcard cmd/ohbf/*.go cmd/ohbf/internal/*/*.go))
	CGO_ENABLED=0 $(GO) build -trimpath -o $@ ./cmd/ohbf
