# make mpi        install Debian's Open MPI if it is missing, and build build/fitd-mpi. build/fitd never links MPI.

MPI_PACKAGES := libopenmpi-dev openmpi-bin pkgconf
MPI_FLAGS = $(patsubst -I%,-isystem %,$(shell pkgconf --cflags mpi-c))
MPI_LIBS = $(shell pkgconf --libs mpi-c)

LINT_PACKAGES += $(MPI_PACKAGES)
ifeq ($(SANITIZE),)
TEST_PACKAGES += $(MPI_PACKAGES)
TEST_TARGETS += test-mpi
endif

.PHONY: mpi test-mpi
mpi:
	@scripts/need-packages $(BUILD_PACKAGES) $(MPI_PACKAGES)
	@+$(SUBMAKE) $(BUILD)/fitd-mpi

$(BUILD)/src/mpi/ranks.o tidy/src/mpi/ranks.c: INCLUDES += $(MPI_FLAGS)

$(BUILD)/fitd-mpi: $(call objects_of,$(MPI_SOURCES)) $(ARCHIVES)
	@echo "LINK $@"
	@$(CC) $(COMMON_FLAGS) $(LDFLAGS) $^ $(MPI_LIBS) $(DAEMON_LIBS) $(LIBRARY_LIBS) -o $@

test-mpi: $(BUILD)/fitd $(BUILD)/fitd-mpi
	@$(call python_test,tests/mpi/test_ranks.py)
