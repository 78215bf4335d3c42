# The virtual RX 9070 XT, and the tests that judge through AMD's runtime on it.

ROCM_DRIVER := build/rocm/driver
ROCM_SOURCES := $(wildcard tests/rocm/driver/*.c)

# The kernel's kfd_ioctl.h asks for drm/drm.h, which Debian 12 has only as libdrm's.
build/rocm/include/drm:
	@mkdir -p $(@D) && ln -sfn /usr/include/libdrm $@
$(ROCM_SOURCES:%.c=build/obj/%.o) $(ROCM_SOURCES:%=build/tidy/%.ok): | build/rocm/include/drm
build/obj/tests/rocm/%: FILE_FLAGS = -idirafter build/rocm/include
build/tidy/tests/rocm/%: TIDY_FLAGS = -idirafter build/rocm/include

$(ROCM_DRIVER): $(ROCM_SOURCES:%.c=build/obj/%.o) build/obj/judge.a build/obj/common.a
	@mkdir -p $(@D)
	@echo "link $@"
	@$(CC) $(CFLAGS) $^ -Wl,--as-needed $(JUDGE_LIBS) -o $@

# Where Debian's packages cannot be had, the tests say so and are skipped.
ROCM_MAJORS := 6 7
ROCM_RELEASES := $(ROCM_MAJORS:%=build/rocm/%/fetched)
build/rocm/%/fetched:
	@tests/rocm/fetch.sh $* $(@D) || true

build/tidy/tests/rocm/constants.c.ok: TIDY_FLAGS = -isystem build/rocm/7/rocm/include
build/tidy/tests/rocm/constants.c.ok: | build/rocm/7/fetched

# `make rocm/test_NAME` runs tests/rocm/test_NAME.py, and `make rocm/site` the test of a site.
ROCM_TESTS := $(patsubst tests/%.py,%,$(sort $(wildcard tests/rocm/test_*.py)))

.PHONY: virtual-card test-rocm rocm/site $(ROCM_TESTS)
virtual-card:
	@deploy/dependencies.sh rocm
	@$(MAKE) -j$(JOBS) built $(ROCM_DRIVER) $(ROCM_RELEASES)

$(ROCM_TESTS): rocm/%: $(ROCM_DRIVER) $(ROCM_RELEASES)
	@PYTHONPATH=tests/rocm python3 -B tests/judge/run.py $*
rocm/site: $(ROCM_DRIVER) $(ROCM_RELEASES)
	@node --test --test-reporter=spec tests/rocm/site.test.mjs
TESTS += rocm/test_quick

test-rocm: virtual-card
	@ls $(ROCM_RELEASES) >/dev/null
	@$(MAKE) -j$(JOBS) --output-sync=target --keep-going $(ROCM_TESTS) rocm/site
