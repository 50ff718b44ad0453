# Targets: all, setup, demo, test, sanitize, lint, format, clean. The *.mk files beside the code add the rest.
# QUICK=1 builds without link-time optimisation; SANITIZE=address,undefined or thread builds with a sanitizer.
# Both check the assertions, which the ordinary build leaves out.
VERSION := 0.2.0
comma := ,
BUILD ?= build$(if $(SANITIZE),/$(subst $(comma),-,$(SANITIZE)))$(if $(QUICK),/quick)$(if $(MPI),/mpi)

PACKAGES := build-essential pkg-config libgsl-dev libcsv-dev libsqlite3-dev libcmocka-dev libglib2.0-dev \
            libjansson-dev libzip-dev libexpat1-dev python3
LINT_PACKAGES := clang-format clang-tidy shellcheck flake8 mypy
MODULES := glib-2.0 gsl sqlite3 jansson libzip expat

LAYERS := data elements operations control optimize istra
PROGRAM_SOURCES := $(sort $(shell find istra/cli istra/edit -name '*.c'))
LIBRARY_SOURCES := $(filter-out $(PROGRAM_SOURCES),$(sort $(shell find $(LAYERS) -name '*.c')))
TEST_SOURCES := $(sort $(shell find tests -name 'test_*.c'))
SUPPORT_SOURCES := $(wildcard tests/support/*.c)
GENERATED_OBJECTS :=
PROGRAM_GENERATED :=
PROGRAM_LIBRARIES :=
TEST_TARGETS :=
LINT_TARGETS :=

ifneq ($(SANITIZE),)
OPTIMISE := -O1 -g -fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer
else ifneq ($(QUICK),)
OPTIMISE := -O1 -g
else
# On x86, gcc would clear small records with `rep stos`, which is slow to start.
# Recursively expanded, since `make setup` may first have to install the compiler.
STRINGS = $(shell $(CC) -mstringop-strategy=libcall -E - </dev/null >/dev/null 2>&1 && echo -mstringop-strategy=libcall)
OPTIMISE = -O2 -g -flto=auto -DNDEBUG $(STRINGS)
PARTIAL_LINK := -flinker-output=nolto-rel
endif
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes $(if $(CI),-Werror)
# Recursively expanded, so that `make setup test` asks pkg-config only once the packages are there.
PREPROCESS = -std=gnu17 -I. -DISTRA_BUILD_VERSION='"$(VERSION)"' \
             $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(MODULES))) $(CPPFLAGS)
COMPILE = $(OPTIMISE) $(WARNINGS) -pthread -fPIC -fvisibility=hidden -ffp-contract=off -fno-math-errno -fno-tree-vectorize $(CFLAGS)
LIBRARIES = $(shell pkg-config --libs $(MODULES)) -lcsv -lm $(LDLIBS)

# Installs those of the Debian packages $(1) that are missing. Under -j, the lock makes the calls take turns.
install_packages = @missing=$$(for p in $(1); do \
	    dpkg-query -W -f='$${Status}' $$p 2>/dev/null | grep -q 'ok installed' || echo $$p; done); \
	if [ -n "$$missing" ]; then \
	    sudo=$$([ "$$(id -u)" = 0 ] || echo sudo); \
	    exec 9<Makefile && flock 9 && \
	    $$sudo apt-get update && \
	    $$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $$missing; \
	fi

# With `setup` among the goals, nothing is compiled before it has run, even under -j.
AFTER_SETUP := $(filter setup,$(MAKECMDGOALS))

.PHONY: all setup demo test unit-test sanitize lint lint-setup lint-c lint-scripts format clean
.SECONDARY:
.DELETE_ON_ERROR:
all: $(BUILD)/istra

include $(sort $(shell find $(LAYERS) -name '*.mk')) $(sort $(shell find tests -name '*.mk'))

LIBRARY_OBJECTS := $(LIBRARY_SOURCES:%.c=$(BUILD)/obj/%.o) $(GENERATED_OBJECTS)
PROGRAM_OBJECTS := $(PROGRAM_SOURCES:%.c=$(BUILD)/obj/%.o) $(PROGRAM_GENERATED)
SUPPORT_OBJECTS := $(SUPPORT_SOURCES:%.c=$(BUILD)/obj/%.o)

setup:
	$(call install_packages,$(PACKAGES))

$(BUILD)/obj/%.o: %.c | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(CC) $(PREPROCESS) $(COMPILE) -MMD -MP -c $< -o $@

$(BUILD)/istra: $(PROGRAM_OBJECTS) $(LIBRARY_OBJECTS)
	@echo "  LD $@"
	@$(CC) $(COMPILE) $(LDFLAGS) $^ $(LIBRARIES) $(PROGRAM_LIBRARIES) -o $@

# The library as one object, so that link-time optimisation runs once for all the tests.
$(BUILD)/library.o: $(LIBRARY_OBJECTS)
	@echo "  LD $@"
	@$(CC) $(COMPILE) -r -nostdlib $(PARTIAL_LINK) $^ -o $@

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(SUPPORT_OBJECTS) $(BUILD)/library.o
	@mkdir -p $(@D)
	@$(CC) $(COMPILE) $(LDFLAGS) $^ $(LIBRARIES) -lcmocka -o $@

demo: $(BUILD)/istra
	$(BUILD)/istra run data/models/hump_yard --out $(BUILD)/demo
	$(BUILD)/istra optimize data/models/hump_yard --out $(BUILD)/demo

test: unit-test $(TEST_TARGETS)

# `make run/data/table/test_table` runs one test program; UNIT=data/table runs those of one folder.
unit-test: $(filter run/$(UNIT)%,$(TEST_SOURCES:tests/%.c=run/%))

run/%: $(BUILD)/tests/% $(BUILD)/istra
	@out=$$(ISTRA=$(BUILD)/istra $< 2>&1); status=$$?; echo "$$out"; exit $$status

# G_SLICE lets the sanitizers see GLib's small allocations.
sanitize:
	G_SLICE=always-malloc $(MAKE) unit-test SANITIZE=address,undefined
	G_SLICE=always-malloc $(MAKE) unit-test SANITIZE=thread

C_FILES = $(shell find $(LAYERS) tests docs -name '*.[ch]' -o -name '*.cpp')
SHELL_FILES = .ci/run $(shell find $(LAYERS) tests docs -name '*.sh')
PYTHON_FILES = $(shell find $(LAYERS) tests docs -name '*.py')
TYPED_PYTHON_FILES = $(shell find $(LAYERS) tests docs -name '*.py' ! -name 'test_*' ! -path 'tests/reference/*')

lint: lint-c lint-scripts $(LINT_TARGETS)

lint-setup:
	$(call install_packages,$(LINT_PACKAGES))

lint-c: $(addprefix tidy/,$(filter %.c,$(C_FILES))) | lint-setup
	@clang-format --dry-run -Werror $(C_FILES)
	tests/layers.sh
	tests/type_names.sh

tidy/%: | lint-setup
	@echo "  TIDY $*"
	@out=$$(clang-tidy --quiet $* -- $(PREPROCESS) $(TIDY_FLAGS) 2>&1) || { echo "$$out"; exit 1; }

lint-scripts: | lint-setup
	shellcheck $(SHELL_FILES)
	flake8 $(PYTHON_FILES)
	mypy --cache-dir $(BUILD)/mypy --strict --ignore-missing-imports $(TYPED_PYTHON_FILES)

format:
	@clang-format -i $(C_FILES)

clean:
	rm -rf build

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
