# Each page, script and picture becomes a row of server/web/pages.c.

PAGE_FILES := $(sort $(wildcard server/web/pages/*)) deploy/paceline.svg

$(BUILD)/generated/pages.inc: $(PAGE_FILES) server/web/pages.mk
	@mkdir -p $(@D)
	for file in $(PAGE_FILES); do echo "PAGE(\"/$${file##*/}\","; $(AS_C_STRING) $$file; echo "),"; done >$@

$(BUILD)/objects/server/web/pages.o: $(BUILD)/generated/pages.inc
