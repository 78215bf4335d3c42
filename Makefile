# Wavejudge. The targets that people use:
#
#   make          build build/bin/wavejudge and build/bin/wavejudge-server
#   make run      install what is missing, build, and start a database, a server and a worker
#   make test     install what is missing, build, lint, and run every test that needs no GPU
#   make bench    run the benchmarks
#
# Each part of the project keeps its own rules in mk/ and adds them to these lists:
#
#   BUILT     files that `make` builds         LINTS     targets that `make lint` runs
#   TESTS     targets that `make test` runs    BENCHES   targets that `make bench` runs
#   FORMATS   targets that `make format` runs

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
MAKEFLAGS += --no-builtin-rules --no-print-directory

VERSION := 0.1.0
JOBS ?= $(shell nproc)
SHARE := build/share/wavejudge
LIB := build/lib/wavejudge

include mk/c.mk
include $(filter-out mk/c.mk,$(sort $(wildcard mk/*.mk)))

.PHONY: all built lint format test bench clean

# A fresh machine gets its packages first; the second make then finds them.
all:
	@deploy/dependencies.sh build
	@$(MAKE) -j$(JOBS) built

built: $(BUILT)

lint: $(LINTS)

format: $(FORMATS)

test:
	@deploy/dependencies.sh test
	@$(MAKE) -j$(JOBS) built
	@$(MAKE) -j$(JOBS) --output-sync=target lint $(TESTS)

# One at a time, so that no benchmark disturbs another.
bench:
	@deploy/dependencies.sh bench
	@$(MAKE) -j$(JOBS) built
	@$(MAKE) -j1 --keep-going $(BENCHES)

clean:
	rm -rf build
