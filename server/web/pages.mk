# Each page, script and picture becomes a row of server/web/pages.c.

PAGE_FILES := $(sort $(wildcard server/web/pages/*)) deploy/paceline.svg

$(BUILD)/generated/pages.inc: $(PAGE_FILES)
	@mkdir -p $(@D)
	for file in $^; do echo "{\"/$${file##*/}\","; $(AS_C_STRING) $$file; echo "},"; done >$@

$(BUILD)/objects/server/web/pages.o: $(BUILD)/generated/pages.inc
