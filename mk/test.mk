# Tests. Each tests/*/test_*.c is a program of its own, linked with what it uses of tests/support/.
# Other parts add packages to TEST_PACKAGES, libraries to TEST_LIBS and targets to TEST_TARGETS.

TEST_PACKAGES := check libcurl4-openssl-dev curl
TEST_LIBS := -lcheck_pic -lsubunit -lcurl -ldl
TEST_TARGETS := test-programs

TEST_SOURCES := $(sort $(wildcard tests/*/test_*.c))
TEST_PROGRAMS := $(foreach each,$(TEST_SOURCES:%.c=$(BUILD)/%),$(if $(ONLY),$(if $(findstring $(ONLY),$(each)),$(each)),$(each)))

TEST_LOGS := $(TEST_PROGRAMS:=.log)

.PHONY: test test-programs $(TEST_LOGS)
test:
	@scripts/need-packages $(BUILD_PACKAGES) $(TEST_PACKAGES)
	@+for target in $(if $(ONLY),test-programs,$(TEST_TARGETS)); do $(SUBMAKE) $$target || exit 1; done

test-programs: $(TEST_LOGS)
	@scripts/count-tests $^

# Each run is a target, so make runs as many at once as it has jobs.
$(TEST_LOGS): %.log: % $(BUILD)/fitd
	@FITD_BINARY='$(abspath $(BUILD))/fitd' scripts/run-test $<

$(BUILD)/tests/%.o: INCLUDES += -Itests

$(BUILD)/tests/libsupport.a: $(call objects_of,$(wildcard tests/support/*.c))
	@rm -f $@ && $(AR) qcs $@ $^

$(TEST_SOURCES:%.c=$(BUILD)/%): %: %.o $(BUILD)/tests/libsupport.a $(ARCHIVES)
	@$(CC) $(COMMON_FLAGS) $(LDFLAGS) $(filter %.o,$^) $(filter %.a,$^) $(TEST_LIBS) $(DAEMON_LIBS) $(LIBRARY_LIBS) -o $@
