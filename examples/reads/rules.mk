# make reads       fetches the example's reads and genomes into build/reads
# make test-reads  runs the example

.PHONY: reads test-reads
test-real: test-reads

reads: build/debian/gasic-examples/ready
	mkdir -p build/reads
	cd $(<D)/usr/share/doc/gasic/examples && cp genomes/dwv.fasta.gz genomes/vdv1.fasta.gz '$(BUILD)/reads' && \
		cp reads/SRR059298_subset.fastq.gz '$(BUILD)/reads/reads.fq.gz'

test-reads: reads build/ohbf build/python/test/ready
	$(PYTEST_WITH_COMMAND) examples/reads
