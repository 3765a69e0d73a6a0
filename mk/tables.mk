# What the readers of tables need.

BUILD_PACKAGES += libfast-float-dev libdragonbox-dev libisal-dev
DAEMON_LIBS += -lisal

# Debian keeps Dragonbox's headers in a folder named for its version.
INCLUDES += $(addprefix -isystem ,$(wildcard /usr/include/dragonbox-*))

# The test with files that pandas, numpy and R write.
ifeq ($(SANITIZE),)
TEST_PACKAGES += python3-pandas r-base-core
TEST_TARGETS += test-real-files
endif

.PHONY: test-real-files
test-real-files: $(BUILD)/fitd
	@$(call python_test,tests/format/test_real_files.py)

# Fuzzing, with clang's libFuzzer under ASan and UBSan.
#
# make fuzz       ten minutes for each target (FUZZ_SECONDS=60 for less, FUZZERS=json for one)
#
# `make test` with SANITIZE=address adds a short run from a fixed seed. An input that fails is saved in build/fuzz/, and
# build/fuzz/tests/fuzz/fuzz_NAME FILE runs it again.

FUZZERS ?= $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_SECONDS ?= 600
FUZZ_PACKAGES := clang libclang-rt-dev
FUZZ_SEEDS_model := $(wildcard tests/fixtures)

# Tiny pieces let short inputs reach the code that cuts large ones.
FUZZ_MAKE = $(SUBMAKE) BUILD=build/fuzz CC=clang CXX=clang++ SANITIZE=address,undefined \
            CFLAGS='-O1 -gline-tables-only -fsanitize=fuzzer-no-link -DTABLE_PIECE_SIZE=80'

# Instrumenting the unrolled kernels for coverage takes minutes, and they hardly branch.
build/fuzz/src/simd/kernels/%.o: override CFLAGS = -O0

ifneq ($(findstring address,$(SANITIZE)),)
TEST_PACKAGES += $(FUZZ_PACKAGES)
TEST_TARGETS += test-fuzz
endif

.PHONY: fuzz test-fuzz
fuzz:
	@scripts/need-packages $(BUILD_PACKAGES) $(FUZZ_PACKAGES)
	@+$(FUZZ_MAKE) FUZZ_FLAGS=-max_total_time=$(FUZZ_SECONDS) $(FUZZERS:%=run-fuzzer/%)

test-fuzz:
	@rm -rf build/fuzz/corpus-short
	@+$(FUZZ_MAKE) FUZZ_FLAGS='-seed=1 -runs=10000' FUZZ_CORPUS=corpus-short $(FUZZERS:%=run-fuzzer/%)

FUZZ_CORPUS ?= corpus
run-fuzzer/%: $(BUILD)/tests/fuzz/fuzz_%
	@mkdir -p $(BUILD)/$(FUZZ_CORPUS)/$*
	@$< $(FUZZ_FLAGS) -max_len=4096 -timeout=60 -dict=tests/fuzz/words.dict -artifact_prefix=$(BUILD)/$*- \
	    $(BUILD)/$(FUZZ_CORPUS)/$* tests/fuzz/seeds/$* $(FUZZ_SEEDS_$*) > $(BUILD)/$*.log 2>&1 \
	    || { tail -n 60 $(BUILD)/$*.log; exit 1; }
	@echo "FUZZ $*: $$(tail -n 1 $(BUILD)/$*.log)"

FUZZ_PROGRAMS := $(FUZZERS:%=$(BUILD)/tests/fuzz/fuzz_%)
$(BUILD)/tests/fuzz/fuzz_model: $(call objects_of,$(call sources_in,src/api)) $(LIBRARY_OBJECTS)
$(FUZZ_PROGRAMS): %: %.o $(call objects_of,tests/fuzz/fuzz.c $(call sources_in,src/format src/table src/base))
	@$(CXX) $(COMMON_FLAGS) -fsanitize=fuzzer $(LDFLAGS) $^ $(DAEMON_LIBS) $(LIBRARY_LIBS) -o $@
