# `make install` and `make deb`.

PREFIX ?= /usr/local
# Where udev and the server's unit look, whatever the prefix. A user's own prefix leaves them out.
SYSTEM_WIDE := $(filter /usr /usr/local,$(PREFIX))
ROOT = $(DESTDIR)$(PREFIX)
UNITS := paceline-server.service paceline-hub.service paceline-node.service

.PHONY: install install-server install-client deb

install: install-server install-client

$(BUILD)/%.1.gz: $(BUILD)/% deploy/man-page
	deploy/man-page $< >$(@:.gz=)
	gzip -9nf $(@:.gz=)

install-server: $(BUILD)/paceline-server $(BUILD)/paceline-server.1.gz
	install -Dsm755 -t "$(ROOT)/bin" $<
	install -Dm644 -t "$(ROOT)/share/man/man1" $<.1.gz
	@$(MAKE) -s -j$(JOBS) BUILD=build build/ride/version
	rm -rf "$(ROOT)/share/paceline/ride"
	install -d "$(ROOT)/share/paceline"
	cp -r build/ride "$(ROOT)/share/paceline"
	chmod -R a+rX "$(ROOT)/share/paceline"
	install -Dm644 -t "$(ROOT)/share/doc/paceline-server" docs/*.md deploy/*.conf
	install -Dm644 LICENSE "$(ROOT)/share/doc/paceline-server/copyright"
ifneq ($(SYSTEM_WIDE),)
	install -Dm644 deploy/paceline.sysusers "$(ROOT)/lib/sysusers.d/paceline.conf"
	install -Dm644 -t "$(ROOT)/lib/systemd/system" $(UNITS:%=deploy/%)
	cd "$(ROOT)/lib/systemd/system" && sed -i 's|@PREFIX@|$(PREFIX)|' $(UNITS)
	install -d "$(DESTDIR)/etc/paceline"
	test -e "$(DESTDIR)/etc/paceline/server.ini" || { umask 022; \
		sed 's/^#listen/listen/' deploy/server.ini >"$(DESTDIR)/etc/paceline/server.ini"; }
	test -e "$(DESTDIR)/etc/paceline/cluster.env" || install -m644 -t "$(DESTDIR)/etc/paceline" deploy/cluster.env
endif

install-client: $(BUILD)/paceline $(BUILD)/paceline.1.gz
	install -Dsm755 -t "$(ROOT)/bin" $<
	install -Dm644 -t "$(ROOT)/share/man/man1" $<.1.gz
	install -Dm644 LICENSE "$(ROOT)/share/doc/paceline/copyright"
	install -Dm644 -t "$(ROOT)/share/applications" deploy/paceline.desktop
	install -Dm644 -t "$(ROOT)/share/icons/hicolor/scalable/apps" deploy/paceline.svg
ifneq ($(SYSTEM_WIDE),)
	install -Dm644 -t "$(ROOT)/lib/udev/rules.d" deploy/60-paceline-ant.rules
endif

PACKAGES ?= $(BUILD)

deb:
	@deploy/install-packages build web package
	@$(MAKE) -s -j$(JOBS) programs
	@MAKE='$(MAKE) -s BUILD=$(BUILD)' deploy/build-packages "$(PACKAGES)"
