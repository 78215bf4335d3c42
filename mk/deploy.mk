# Running, installing and packaging. docs/install.md explains them.

PREFIX ?= /usr/local

.PHONY: run install deb
run:
	@deploy/dependencies.sh run
	@$(MAKE) -j$(JOBS) built
	@deploy/run.sh

install: all
	@deploy/install.sh "$(PREFIX)" "$(DESTDIR)"

deb:
	@deploy/dependencies.sh package
	@$(MAKE) -j$(JOBS) built
	@deploy/debian/build.sh $(VERSION) build/wavejudge_$(VERSION)_$$(dpkg --print-architecture).deb
