# The client above its platform, with `common` and `proto`, compiled for a browser.

WEB := $(BUILD)/web
WEB_SOURCES := $(filter-out common/base/thread.c,$(wildcard client/*/*.c common/*/*.c proto/*.c))
WEB_OBJECTS := $(WEB_SOURCES:%.c=$(WEB)/%.o)
# Only the libraries' headers, since the rest of /usr/include is glibc's.
WEB_HEADERS := jansson.h jansson_config.h expat.h expat_external.h ini.h utf8proc.h protobuf-c cglm \
	harfbuzz/* freetype2/* fribidi/*

$(WEB)/include:
	@mkdir -p $@
	ln -sf $(wildcard $(WEB_HEADERS:%=/usr/include/%)) $@

$(WEB)/%.o: %.c | $(WEB)/include $(PROTO).h
	@mkdir -p $(@D)
	emcc -std=c11 -D_GNU_SOURCE -I. -isystem $(BUILD)/generated -isystem $(WEB)/include \
		-Werror=implicit-function-declaration -MD -MP -c -o $@ $<

check-seam: $(WEB_OBJECTS)
	$(PYTHON) -B tests/lint/platform_rule.py $^

-include $(WEB_OBJECTS:.o=.d)
