# The emulator: its compiler flags, its tests' driver, its fuzz seeds and its benchmark.

# These let the compiler turn loops over lanes into vector code. No result changes.
build/obj/judge/emu/execute/%.o build/obj/judge/emu/memory/%.o: FILE_FLAGS = \
	-O3 -fno-math-errno -fno-trapping-math
