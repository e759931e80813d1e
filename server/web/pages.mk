# The site: its scripts and their two libraries become one file, and each file a row of
# server/web/pages.c.

NODE_LIBRARIES ?= /usr/share/nodejs
PAGE_TYPES := $(addprefix $(NODE_LIBRARIES)/,preact/src/preact.d.ts qrcode-generator/qrcode.d.ts)
PAGE_FILES := $(addprefix server/web/pages/,index.html style.css) $(BUILD)/generated/main.js \
	deploy/paceline.svg
PAGE_CREDIT := /* With Preact (c) Jason Miller and qrcode-generator (c) Kazuhiko Arase: MIT licence. */

$(BUILD)/generated/main.js: $(wildcard server/web/pages/*.js) server/web/pages.mk
	@mkdir -p $(@D)
	NODE_PATH=$(NODE_LIBRARIES) esbuild server/web/pages/main.js --bundle --minify --format=esm \
		--target=es2020 --log-level=error '--banner:js=$(PAGE_CREDIT)' --outfile=$@

$(BUILD)/generated/pages.inc: $(PAGE_FILES) server/web/pages.mk
	for file in $(PAGE_FILES); do echo "PAGE(\"/$${file##*/}\","; $(AS_C_STRING) $$file; echo "),"; done >$@

$(BUILD)/objects/server/web/pages.o: $(BUILD)/generated/pages.inc
