# The problems: the runtime that references are linked with, and the tests of their soundness.

# Inputs of 2^27 elements are made on the CPU, so these loops must vectorise.
build/obj/common/problem/element.o: FILE_FLAGS := -O3

REFERENCE_OBJECTS := $(patsubst %.c,build/obj/%.o,$(wildcard judge/check/runtime/*.c))
$(REFERENCE_OBJECTS): FILE_FLAGS := -O3 -fassociative-math -fno-signed-zeros -fno-trapping-math \
	-fno-math-errno -ffp-contract=fast

$(LIB)/reference/runtime.o: $(REFERENCE_OBJECTS) \
		$(addprefix build/obj/common/,problem/element.o file.o buffer.o error.o)
	@mkdir -p $(@D) && $(CC) -r -nostdlib -Wl,-S $^ -o $@
$(LIB)/reference/library.h: judge/check/runtime/library.h
	@mkdir -p $(@D) && cp $< $@
REFERENCE_RUNTIME := $(LIB)/reference/runtime.o $(LIB)/reference/library.h
BUILT += $(REFERENCE_RUNTIME)

build/unit/judge/reference build/unit/judge/soundness: | $(REFERENCE_RUNTIME) $(SHARE)/problems
