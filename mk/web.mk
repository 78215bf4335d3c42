# The web app, its linters, and the tests that drive it in Chromium.

NODE_MODULES := node_modules/.installed
WEB_APP := $(SHARE)/web/index.html

# No package here needs its install script.
$(NODE_MODULES): package.json package-lock.json
	@echo "npm ci"
	@npm ci --ignore-scripts --loglevel=error
	@touch $@
