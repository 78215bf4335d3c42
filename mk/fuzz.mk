# Each tests/fuzz/NAME.c is a libFuzzer target for one parser.
#
#   make fuzz          fuzz every target for FUZZ_SECONDS; `make fuzz/NAME` takes one
#   make test-fuzz     replay the seeds and the saved finds, on the unit tests' objects
#
# Seeds are in tests/fuzz/seeds/NAME/. A rule that builds seeds puts them in build/fuzz/seeds/NAME/
# and adds them to FUZZ_SEEDS. A find is written to tests/fuzz/finds/NAME/: commit it with its fix.

FUZZ_CC ?= clang-22
FUZZ_SECONDS ?= 300
FUZZ_NAMES := $(basename $(notdir $(wildcard tests/fuzz/*.c)))
FUZZ_FLAGS := $(SANITIZE) -fsanitize=fuzzer-no-link -Wno-format-nonliteral -Wno-error
FUZZ_LIBS := $(JUDGE_LIBS) $(SERVER_LIBS)
FUZZ_SEEDS += $(SHARE)/problems $(SHARE)/kernels
fuzz_archives = $(addprefix $(1)/,judge.a server.a common.a)
fuzz_inputs = $(wildcard $(addsuffix /$(1),tests/fuzz/seeds tests/fuzz/finds build/fuzz/seeds))

$(eval $(call c_build,build/fuzz/obj,build/fuzz/programs,$$(FUZZ_FLAGS)))
build/fuzz/obj/%.o: CC := $(FUZZ_CC)

build/fuzz/bin/%: build/fuzz/obj/tests/fuzz/%.o $(call fuzz_archives,build/fuzz/obj)
	@mkdir -p $(@D)
	@$(FUZZ_CC) $(SANITIZE) -fsanitize=fuzzer $^ $(FUZZ_LIBS) -o $@

build/fuzz/replay/%: build/asan/tests/fuzz/%.o build/asan/tests/fuzz/rig/replay.o \
		$(call fuzz_archives,build/asan)
	@mkdir -p $(@D)
	@$(CC) $(SANITIZE) $^ $(FUZZ_LIBS) -o $@

.PHONY: fuzz test-fuzz
fuzz:
	@deploy/dependencies.sh fuzz
	@$(MAKE) -j$(JOBS) built $(FUZZ_NAMES:%=build/fuzz/bin/%)
	@$(MAKE) -j1 --keep-going $(FUZZ_NAMES:%=fuzz/%)

test-fuzz: $(FUZZ_NAMES:%=fuzz-replay/%)
TESTS += test-fuzz

# Other files of mk/ may be read after this one, so FUZZ_SEEDS is looked at late.
.SECONDEXPANSION:
fuzz/%: build/fuzz/bin/% $$(FUZZ_SEEDS) always
	@mkdir -p build/fuzz/corpus/$* tests/fuzz/finds/$*
	WAVEJUDGE_PREFIX=$(CURDIR)/build $< -max_total_time=$(FUZZ_SECONDS) -timeout=30 \
		-verbosity=0 -print_final_stats=1 -artifact_prefix=tests/fuzz/finds/$*/ \
		$(addprefix -dict=,$(wildcard tests/fuzz/$*.dict)) \
		build/fuzz/corpus/$* $(call fuzz_inputs,$*)

fuzz-replay/%: build/fuzz/replay/% $$(FUZZ_SEEDS) always
	@WAVEJUDGE_PREFIX=$(CURDIR)/build $< $$(find $(call fuzz_inputs,$*) /dev/null -type f | sort)
