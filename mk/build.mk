# Compiling. Sources are found by their folder, so a new file needs no line here.

# A sanitizer's report needs only line numbers, which are much quicker to make than full debugging information.
CFLAGS ?= -O2 $(if $(SANITIZE),-g1,-g)
CXXFLAGS ?= $(CFLAGS)
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wno-format-nonliteral -Wvla -Wundef
COMMON_FLAGS = -pthread $(WARNINGS) $(if $(WERROR),-Werror) -fno-math-errno -fstack-protector-strong \
               $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
INCLUDES = -Iinclude -Isrc -D_GNU_SOURCE -DFITD_VERSION='"$(VERSION)"'
C_FLAGS = -std=gnu11 -Wstrict-prototypes -Wmissing-prototypes $(COMMON_FLAGS) $(INCLUDES) $(CPPFLAGS) $(CFLAGS)
CXX_FLAGS = -std=c++17 -fno-exceptions -fno-rtti $(COMMON_FLAGS) $(INCLUDES) $(CPPFLAGS) $(CXXFLAGS)

# OpenBLAS comes before GSL and is always kept, or GSL's own slow BLAS would silently serve instead.
LIBRARY_LIBS := -Wl,--push-state,--no-as-needed -lopenblas -Wl,--pop-state -lgsl -lsleef -lm
DAEMON_LIBS := -lmicrohttpd -lcjson -lcsv -lunistring -lstdc++

LEVELS := baseline $(if $(filter x86_64%,$(shell $(CC) -dumpmachine 2>/dev/null)),avx2 avx512)
LEVEL_FLAGS_avx2 := -DSIMD_FOR_AVX2 -mavx2 -mfma
LEVEL_FLAGS_avx512 := -DSIMD_FOR_AVX512 -mavx512f -mavx512dq -mavx2 -mfma

sources_in = $(sort $(shell find $(wildcard $(1)) -name '*.c' -o -name '*.cpp'))
objects_of = $(patsubst %,$(BUILD)/%.o,$(basename $(1)))

KERNEL_SOURCES := $(wildcard src/simd/kernels/*.c)
LIBRARY_SOURCES := $(filter-out $(KERNEL_SOURCES),$(call sources_in,src/base src/simd src/data src/gmm src/rvm))
MPI_SOURCES := $(call sources_in,src/mpi)
DAEMON_SOURCES := $(filter-out $(LIBRARY_SOURCES) $(KERNEL_SOURCES) $(MPI_SOURCES) src/main.c,$(call sources_in,src))
LIBRARY_OBJECTS := $(call objects_of,$(LIBRARY_SOURCES)) \
                   $(foreach level,$(LEVELS),$(KERNEL_SOURCES:%.c=$(BUILD)/%.$(level).o))
DAEMON_OBJECTS := $(call objects_of,$(DAEMON_SOURCES))

# What a program links to get everything but main.
ARCHIVES := $(BUILD)/libdaemon.a $(BUILD)/libfitd.a

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	@echo "CC   $<"
	@$(CC) $(C_FLAGS) -MMD -MP -c $< -o $@

$(BUILD)/%.o: %.cpp
	@mkdir -p $(@D)
	@echo "CXX  $<"
	@$(CXX) $(CXX_FLAGS) -MMD -MP -c $< -o $@

# These hold the version.
$(call objects_of,$(shell grep -rl --include="*.c" FITD_VERSION $(wildcard src tests))): Makefile

define kernel_rule
$$(BUILD)/%.$(1).o: %.c
	@mkdir -p $$(@D)
	@echo "CC   $$< ($(1))"
	@$$(CC) $$(C_FLAGS) $$(if $$(SANITIZE),,-O3) -ffp-contract=fast $$(LEVEL_FLAGS_$(1)) -MMD -MP -c $$< -o $$@
endef
$(foreach level,$(LEVELS),$(eval $(call kernel_rule,$(level))))

-include $(if $(wildcard $(BUILD)/src),$(shell find $(wildcard $(BUILD)/src $(BUILD)/tests $(BUILD)/bench) -name '*.d' -type f))
