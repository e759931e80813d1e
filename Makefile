# `make` builds both programs and the browser client; `make run` also installs what is missing and starts a ride.
# `make test`, `make test-full` and `make lint` are the checks. docs/developing.md has the rest.

BUILD ?= build
CFLAGS ?= -O2 -g
PYTHON ?= /usr/bin/python3
JOBS := $(shell nproc)
# A pytest marker expression; empty selects every end-to-end test.
TESTS ?= not slow and not outage
# How many files of them run side by side. They mostly wait.
AT_ONCE ?= 4
# loadgroup also keeps those that draw from running together.
SHARED_OUT ?= loadfile
MAKEFLAGS += --no-print-directory --no-builtin-rules

COMMON_LIBS := jansson expat libprotobuf-c libutf8proc zlib minizip
SERVER_LIBS := $(COMMON_LIBS) libuv libwebsockets openssl sqlite3 libargon2 libnats
CLIENT_LIBS := $(COMMON_LIBS) libwebsockets openssl sdl2 SDL2_image epoxy cglm fontconfig \
	freetype2 harfbuzz fribidi libsystemd libcurl
ALL_LIBS := $(SERVER_LIBS) $(CLIENT_LIBS) cmocka

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla \
	-Wundef -Wpointer-arith -Wno-missing-field-initializers $(FATAL)
# Contraction would fuse multiplies and adds on some processors only, and change race results.
LANGUAGE := -std=c11 -D_GNU_SOURCE -ffp-contract=off -fno-math-errno -pthread -I. -isystem $(BUILD)/generated \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(sort $(SERVER_LIBS) $(CLIENT_LIBS)) 2>/dev/null))
HARDENING ?= -fstack-protector-strong -D_FORTIFY_SOURCE=2
SANITIZERS := -O1 -g -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all \
	-fno-omit-frame-pointer
link = $(CC) $(CFLAGS) $(LDFLAGS) -pthread -o $@ $^ -Wl,--as-needed $(shell pkg-config --libs $(1)) -lm

objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(1))
PROTO := $(BUILD)/generated/proto/paceline.pb-c
MIGRATIONS := $(BUILD)/generated/migrations.inc
EXAMPLE_CONFIG := $(BUILD)/generated/server_ini.inc
COMMON := $(call objects,$(wildcard common/*/*.c proto/*.c) $(PROTO).c)
SERVER := $(call objects,$(filter-out %/main.c,$(wildcard server/*/*.c)))
CLIENT := $(call objects,$(filter-out %/main.c,$(wildcard client/*/*.c)))
NATIVE := $(call objects,$(wildcard client/platform/native/*.c client/platform/posix/*.c))
SUPPORT := $(call objects,$(filter-out %/keep_modules.c %/jumping_clock.c %/sudden_death.c,$(wildcard tests/support/*.c)))
PROGRAMS := $(BUILD)/paceline-server $(BUILD)/paceline
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*_test.c))
BENCHMARKS := $(addprefix $(BUILD)/tests/bench/,simulate load floor large_field)
SOURCES := $(wildcard common/*/*.c proto/*.c server/*/*.c client/*/*.c client/*/*/*.c tests/*/*.c)
HEADERS := $(wildcard common/*/*.h proto/*.h server/*/*.h client/*/*.h client/*/*/*.h tests/*/*.h)

.PHONY: all programs run cluster test test-full check-units check-programs check-threads lint tidy check-shaders format \
	bench bench-bots bench-client bench-picture clean
.SECONDARY:
.DELETE_ON_ERROR:

all:
	@deploy/install-packages --check build web
	@$(MAKE) $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS)) programs $(BUILD)/ride/version

programs: $(PROGRAMS)

run:
	@deploy/install-packages build
	@$(MAKE) -s -j$(JOBS) programs
	@deploy/first-ride $(BUILD)/paceline

# The hub listens on PORT, and the nodes on the next two.
cluster:
	@deploy/install-packages build web cluster
	@$(MAKE) -s -j$(JOBS) programs $(BUILD)/ride/version
	@deploy/local-cluster $(BUILD)/paceline-server $(BUILD)/cluster $(or $(PORT),7460)

test:
	@deploy/install-packages build test
	@$(MAKE) -s -j$(JOBS) programs $(UNIT_TESTS)
	@$(MAKE) -s -j2 -k check-units check-programs

test-full:
	@deploy/install-packages build web test browsers
	@$(MAKE) -s -j$(JOBS) build/ride/version
	@mkdir -p build/sanitized && ln -sfn ../ride build/sanitized/ride
	@$(MAKE) -s -j$(JOBS) BUILD=build/sanitized CFLAGS='$(SANITIZERS)' HARDENING= \
		LDFLAGS=tests/support/keep_modules.c programs $(UNIT_TESTS:$(BUILD)/%=build/sanitized/%)
	@LSAN_OPTIONS=suppressions=$(CURDIR)/tests/support/leaks.supp:print_suppressions=0:exitcode=99 \
		ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=print_stacktrace=1:exitcode=99 \
		$(MAKE) -s -j2 -k BUILD=build/sanitized TESTS='not outage' AT_ONCE=3 SHARED_OUT=loadgroup \
		check-programs check-threads
	@$(MAKE) -s -j$(JOBS) programs
	@$(MAKE) -s TESTS=plain_build check-programs
	@$(MAKE) -s TESTS=outage check-programs

# These run what is already built. The end-to-end tests mostly wait, so the rest runs beside them.
check-units:
	@failed=0; for test in $(UNIT_TESTS); do nice $$test || failed=1; done; exit $$failed

check-programs:
	@PACELINE_BUILD=$(abspath $(BUILD)) $(PYTHON) -B -m pytest -q -p no:cacheprovider tests/e2e -m '$(TESTS)' \
		-n $(AT_ONCE) --dist $(SHARED_OUT)

check-threads: check-units
	@nice $(MAKE) -s BUILD=build/threads CFLAGS='-O1 -g -fsanitize=thread' HARDENING= programs
	@TSAN_OPTIONS=halt_on_error=1:exitcode=99 $(MAKE) -s BUILD=build/threads TESTS=threads check-programs

lint:
	@deploy/install-packages build web test lint
	clang-format --dry-run --Werror $(SOURCES) $(HEADERS)
	$(PYTHON) -B tests/lint/folder_rule.py
	$(PYTHON) -m flake8 tests
	NODE_PATH=/usr/share/nodejs eslint --format unix server/web/pages $(PAGE)
	tsc --noEmit --allowJs --checkJs --strict --target es2020 --module es2020 --esModuleInterop \
		$(PAGE_TYPES) server/web/pages/main.js
	tsc --noEmit --allowJs --checkJs --strict --target es2020 --module es2020 $(PAGE)/start.js
	shellcheck .ci/run deploy/install-packages deploy/first-ride deploy/man-page deploy/fetch-sources \
		deploy/build-packages deploy/local-cluster deploy/debian/*
	@$(MAKE) -s -j$(JOBS) -k BUILD=build/lint FATAL=-Werror tidy check-shaders
	@$(MAKE) -s -j$(JOBS) check-seam

tidy: $(patsubst %.c,$(BUILD)/objects/%.tidy,$(SOURCES))

# The two stages are linked too, since a browser also refuses a pair that disagrees.
check-shaders: $(BUILD)/tests/lint/shaders
	@rm -rf $(BUILD)/shaders && $< $(BUILD)/shaders
	@for vertex in $(BUILD)/shaders/*.vert; do \
		glslangValidator -l $$vertex $${vertex%.vert}.frag >$$vertex.log || { cat $$vertex.log; exit 1; }; done

format:
	clang-format -i $(SOURCES) $(HEADERS)

# Every part runs, even after one has missed its target.
bench:
	@deploy/install-packages build test bench
	@command -v npm >/dev/null || deploy/install-packages npm
	@$(MAKE) -s -j$(JOBS) programs $(BENCHMARKS)
	@missed=0; for part in simulate large_field; do $(BUILD)/tests/bench/$$part || missed=1; done; \
		for part in hosting machines seasons big_club imports limits; do \
		$(PYTHON) -B tests/bench/$$part.py || missed=1; done; exit $$missed

# RACES=20 is quick enough for tuning; ONLY is signs, scripts, search, people, crowds, teams, formats, or lake, rolling or mountain.
bench-bots:
	@deploy/install-packages build test
	@$(MAKE) -s -j$(JOBS) $(BUILD)/tests/bench/bots
	@$(BUILD)/tests/bench/bots --races $(or $(RACES),200) --only $(or $(ONLY),all)

# The picture's speed is held to this commit's, which is built from the history.
BASELINE := $(BUILD)/baseline-09d3746

$(BASELINE)/build/tests/bench/client:
	rm -rf $(BASELINE) && mkdir -p $(BASELINE)
	git archive --output $(BASELINE)/tree.tar 09d3746
	tar -xf $(BASELINE)/tree.tar -C $(BASELINE)
	$(MAKE) -s -j$(JOBS) -C $(BASELINE) BUILD=build build/tests/bench/client

# ROUTE adds a route file to the built-in courses, and ROUNDS takes the median of that many.
bench-picture:
	@deploy/install-packages build test baseline
	@$(MAKE) -s -j$(JOBS) $(BUILD)/tests/bench/client $(BASELINE)/build/tests/bench/client
	@$(PYTHON) -B tests/bench/picture.py $(BASELINE)/build/tests/bench/client $(BUILD)/tests/bench/client \
		--rounds $(or $(ROUNDS),1) $(if $(ROUTE),--route $(ROUTE)) $(if $(ONLY),--only $(ONLY))

bench-client:
	@deploy/install-packages build test web browsers
	@$(MAKE) -s -j$(JOBS) programs $(BUILD)/tests/bench/frame_work \
		$(BUILD)/ride/version $(WEB)/bench/paceline.js
	@missed=0; $(MAKE) -s bench-picture || missed=1; for part in watts_delay browser; do \
		$(PYTHON) -B tests/bench/$$part.py || missed=1; done; exit $$missed

clean:
	rm -rf build

$(BUILD)/paceline-server: $(call objects,server/cli/main.c) $(BUILD)/server.a $(BUILD)/common.a
	$(call link,$(SERVER_LIBS))

$(BUILD)/paceline: $(call objects,client/cli/main.c) $(BUILD)/client.a $(BUILD)/common.a
	$(call link,$(CLIENT_LIBS))

ARCHIVES := $(addprefix $(BUILD)/,support.a server.a client.a common.a)

# The simulated back end comes first, so the linker never takes the native one.
$(BUILD)/tests/unit/simulated_%: $(BUILD)/objects/tests/unit/simulated_%.o \
		$(call objects,$(wildcard tests/simulated/*.c)) $(ARCHIVES)
	@mkdir -p $(@D)
	$(call link,$(ALL_LIBS))

$(BUILD)/tests/%: $(BUILD)/objects/tests/%.o $(ARCHIVES)
	@mkdir -p $(@D)
	$(call link,$(ALL_LIBS))

$(BUILD)/common.a: $(COMMON)
$(BUILD)/server.a: $(SERVER)
$(BUILD)/client.a: $(CLIENT) $(NATIVE)
$(BUILD)/support.a: $(SUPPORT)
$(BUILD)/%.a:
	@rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/objects/%.o: %.c | $(PROTO).h $(MIGRATIONS) $(EXAMPLE_CONFIG)
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(HARDENING) $(WARNINGS) $(CFLAGS) -MD -MP -c -o $@ $<

# The object stands for the file and its headers, and proves that gcc has no warning either.
$(BUILD)/objects/%.tidy: $(BUILD)/objects/%.o .clang-tidy
	@clang-tidy --quiet $*.c -- $(LANGUAGE) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

$(PROTO).c $(PROTO).h &: proto/paceline.proto
	@mkdir -p $(BUILD)/generated
	protoc-c --c_out=$(BUILD)/generated $<

# A question mark is escaped too, as two of them may begin a trigraph.
AS_C_STRING := sed 's/[\\"?]/\\&/g; s/.*/"&\\n"/'

# Each migration becomes one C string, in the order of its number.
$(MIGRATIONS): $(sort $(wildcard migrations/*.sql))
	@mkdir -p $(@D)
	for file in $^; do $(AS_C_STRING) $$file; echo ,; done >$@

$(EXAMPLE_CONFIG): deploy/server.ini
	@mkdir -p $(@D)
	$(AS_C_STRING) $< >$@

include $(wildcard deploy/*.mk tests/*.mk server/*/*.mk)
-include $(patsubst %.o,%.d,$(call objects,$(SOURCES)))
