# Tests. Each tests/*/test_*.c is a program of its own, linked with what it uses of tests/support/.
# Other parts add packages to TEST_PACKAGES, libraries to TEST_LIBS and targets to TEST_TARGETS.

TEST_PACKAGES := check libcurl4-openssl-dev curl libopenblas0-serial libopenblas0-openmp
TEST_LIBS := -lcheck_pic -lsubunit -lcurl -ldl
TEST_TARGETS :=

# Runs the unittest files $(1) against the binary, with Debian's own Python, which sees Debian's packages.
python_test = FITD_BINARY='$(abspath $(BUILD))/fitd' PYTHONPATH=clients/python/src /usr/bin/python3 -m unittest $(1)

TEST_SOURCES := $(sort $(wildcard tests/*/test_*.c))

# ThreadSanitizer runs the programs that test concurrency: those of the server and of base/, and any that asks
# test_run_open for another number of threads than the usual 1 or 2.
OTHER_THREAD_COUNT := test_run_open[(]([^12]|[12][^)])
CONCURRENT_SOURCES = $(sort $(filter tests/base/% tests/http/% tests/server/%,$(TEST_SOURCES)) \
                            $(shell grep -lE '$(OTHER_THREAD_COUNT)' $(TEST_SOURCES)))
CHOSEN_SOURCES := $(if $(ONLY),$(foreach each,$(TEST_SOURCES),$(if $(findstring $(ONLY),$(each)),$(each))), \
                       $(if $(filter thread,$(SANITIZE)),$(CONCURRENT_SOURCES),$(TEST_SOURCES)))
TEST_LOGS := $(CHOSEN_SOURCES:%.c=$(BUILD)/%.log)

.PHONY: test $(TEST_LOGS)
test:
	@scripts/need-packages $(BUILD_PACKAGES) $(TEST_PACKAGES)
	@+$(SUBMAKE) --output-sync=target all $(if $(ONLY),,$(TEST_TARGETS)) $(TEST_LOGS)
	@scripts/count-tests $(TEST_LOGS)

# Each run is a target, so make runs as many at once as it has jobs.
$(TEST_LOGS): %.log: % $(BUILD)/fitd
	@FITD_BINARY='$(abspath $(BUILD))/fitd' scripts/run-test $<

$(BUILD)/tests/%.o: INCLUDES += -Itests

$(BUILD)/tests/libsupport.a: $(call objects_of,$(wildcard tests/support/*.c))
	@rm -f $@ && $(AR) qcs $@ $^

$(TEST_SOURCES:%.c=$(BUILD)/%): %: %.o $(BUILD)/tests/libsupport.a $(ARCHIVES)
	@$(CC) $(COMMON_FLAGS) $(LDFLAGS) $(filter %.o,$^) $(filter %.a,$^) $(TEST_LIBS) $(DAEMON_LIBS) $(LIBRARY_LIBS) -o $@
