# make        the grader and the emulator     make docs      the lessons and the manual as a site
# make test   the tests                       make slides    the lectures
# make lint   format, checks and warnings     make dist      a tarball
# make clean  removes what make built         make install   into PREFIX
# ./gpucourse runs the first of these by itself, when it is needed.

# The launcher asks make at every run, and most of that time would go into its built-in rules.
MAKEFLAGS += --no-builtin-rules

CFLAGS ?= -O2 -g
# A learner's newer compiler may know more warnings, so they are errors only under `make lint`.
COMPILE = $(CC) -std=c11 -D_GNU_SOURCE -DWITH_ZLIB -Wall -Wextra $(WERROR) -I. -Iemulator/include -pthread $(CFLAGS)
OBJECTS := build/objects
VERSION := $(shell sed -n 's/^.define COURSE_VERSION "\(.*\)"/\1/p' common/version.h)

sources_in = $(sort $(wildcard $(1)/*.c) $(foreach inner,$(wildcard $(1)/*/.),$(call sources_in,$(inner:/.=))))
objects_of = $(patsubst %.c,$(OBJECTS)/%.o,$(1))

RUNNER_SOURCES := grader/runner/main.c grader/runner/buffers.c
MODEL_SOURCES := $(call sources_in,emulator/host_model) grader/runner/device_model.c
CLASS_SOURCES := $(filter-out %/main.c,$(call sources_in,grader/class))
TRACKING_SOURCES := $(call sources_in,common/tracking)
RECO_SOURCES := $(filter-out reco/library/%,$(call sources_in,reco)) $(TRACKING_SOURCES)
GRADER_SOURCES := $(filter-out grader/class/% grader/runner/% grader/cli/main.c,$(call sources_in,grader))
EMULATOR_SOURCES := $(filter-out $(MODEL_SOURCES),$(call sources_in,emulator))
# The fuzz targets and the generator have entry points of their own.
TEST_SOURCES := $(filter-out tests/answers/% tests/fuzz/% tests/mocks/% %/main.c,$(call sources_in,tests))
CHECK_SOURCES := $(wildcard week*/*/check.c)
ALL_OBJECTS := $(call objects_of,grader/cli/main.c $(GRADER_SOURCES) $(RUNNER_SOURCES) $(MODEL_SOURCES) \
                 $(EMULATOR_SOURCES) $(TEST_SOURCES) $(CHECK_SOURCES) grader/class/main.c $(CLASS_SOURCES) \
                 $(RECO_SOURCES) $(wildcard reco/library/*.c) bench/repeatability.c $(wildcard bench/speed/*.c) \
                 bench/similarity.c bench/throughput.c)

.PHONY: all grader emulator reco objects test test-long lint clean
.DELETE_ON_ERROR:

all: grader emulator
grader: build/bin/gpucourse build/librunner.a build/libmodel.a
emulator: build/libemulator.a
reco: build/bin/gpucourse-reco
objects: $(ALL_OBJECTS)

$(OBJECTS)/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c $< -o $@

# The emulator rounds each operation as the GPU does, so none may be fused. Every emulated program
# links it, which is quicker without debug information. Only its loops gain from vectors: a vector
# load of two counters stalls when one of them has just been stored.
$(call objects_of,$(EMULATOR_SOURCES)): COMPILE += -O3 -g0 -ffp-contract=off -fno-math-errno -fno-tree-slp-vectorize

# A row in a table of cases leaves out the fields that it has no use for.
$(call objects_of,$(CHECK_SOURCES)): COMPILE += -Wno-missing-field-initializers

# Most tests spend their time in other programs, and the grader compiles each check for itself.
$(call objects_of,$(filter-out tests/tracking/%,$(TEST_SOURCES)) $(CHECK_SOURCES)): COMPILE += -O0

$(OBJECTS)/emulator/speed/card.o: emulator/speed/cards/H100.txt

# Checks are shared objects that call back into the grader.
build/bin/gpucourse: $(call objects_of,grader/cli/main.c $(GRADER_SOURCES))
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -rdynamic $^ -ldl -lm -o $@.new && mv $@.new $@

build/bin/gpucourse-reco: $(call objects_of,$(RECO_SOURCES) $(GRADER_SOURCES))
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -rdynamic $^ -lz -ldl -lm -o $@.new && mv $@.new $@

build/bin/repeatability: $(call objects_of,bench/repeatability.c)
build/bin/time_answers: $(call objects_of,bench/speed/time_answers.c)
build/bin/estimate_answers: $(call objects_of,bench/speed/estimate_answers.c)
build/bin/repeatability build/bin/time_answers build/bin/estimate_answers: $(call objects_of,$(GRADER_SOURCES))
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -rdynamic $^ -ldl -lm -o $@

# glibc 2.38 renames these, and conda-forge's compilers link against an older glibc.
OLD_NAMES := $(foreach name,strtol strtoul strtoll strtoull,--redefine-sym __isoc23_$(name)=$(name))

build/librunner.a: $(call objects_of,$(RUNNER_SOURCES))
	rm -f $@ && $(AR) rcsD $@ $^ && objcopy $(OLD_NAMES) $@

# The host model watches calls of memset and memcpy, so its own loops may not turn into them.
$(call objects_of,$(MODEL_SOURCES)): COMPILE += -fno-builtin
build/libmodel.a: $(call objects_of,$(MODEL_SOURCES))
	rm -f $@ && $(AR) rcs $@ $^

# Only CUDA's own names stay visible, so none of the emulator's can clash with a learner's.
EMULATOR_EXPORTS := 'cuda*' '__cuda*' '__tsan*' '__ubsan*' '__sanitizer_cov_*' '__wrap_*' emulator_name_allocation emulator_mark_undefined \
                    emulator_bound_host_array emulator_describe_array emulator_expect_whole emulator_advance_count emulator_repeat_array emulator_begin_timed_call
build/libemulator.a: $(call objects_of,$(EMULATOR_SOURCES))
	$(LD) -r $^ -o $(OBJECTS)/emulator.o
	objcopy --wildcard $(OLD_NAMES) $(addprefix --keep-global-symbol=,$(EMULATOR_EXPORTS)) $(OBJECTS)/emulator.o
	rm -f $@ && $(AR) rcsD $@ $(OBJECTS)/emulator.o

TESTED_DIRECTLY := $(filter emulator/ptx/% %/history.c %/vector_clock.c emulator/trace/report.c,$(EMULATOR_SOURCES))
build/bin/tests: $(call objects_of,$(TEST_SOURCES) $(GRADER_SOURCES) $(CLASS_SOURCES) $(TRACKING_SOURCES) $(TESTED_DIRECTLY))
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -rdynamic $^ -lcriterion $(CLASS_LIBRARIES) -lz -ldl -lm -o $@

# `make test TESTS='answers/*' ONLY=saxpy` runs some of them: see docs/contributing.md.
# A plain `make test` leaves out the longest suites and most test answers, and `test-long` has the suites.
LONG_SUITES := cheats|debugger|demos|export|grading|install|reco|term
test:
	@scripts/require.sh compiler clang thrust tests class sandbox mpi plots
	@$(MAKE) -s -j"$$(nproc)" all class reco library build/bin/tests
	$(if $(TESTS)$(ONLY)$(ANSWERS),,ANSWERS=0) build/bin/tests --filter '$(or $(TESTS),!($(LONG_SUITES))/*)'

test-long:
	@$(MAKE) -s test TESTS='@($(LONG_SUITES))/*'

lint:
	@scripts/require.sh compiler clang tests class mpi linters
	$(MAKE) -s -j"$$(nproc)" objects OBJECTS=build/strict WERROR=-Werror CFLAGS=-O1
	scripts/lint.sh

# build/tools holds an installed clang, and stays.
clean:
	rm -rf $(filter-out build/tools,$(wildcard build/*))

include grader/class/class.mk reco/library/library.mk packaging/packaging.mk
-include slides/slides.mk

-include $(ALL_OBJECTS:.o=.d)
