# The description of the API, and the server's tests over HTTP, against a real PostgreSQL.

# Making it also checks every route and type.
OPENAPI := build/api/openapi.json
build/api/describe: build/obj/server/describe/main.o build/obj/server.a build/obj/common.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(SERVER_LIBS) -o $@
$(OPENAPI): build/api/describe
	@$< >$@
BUILT += $(OPENAPI)

SERVER_TESTS = $(sort $(wildcard tests/server/*.test.mjs))
NODE_TEST := node --test --test-reporter=spec

.PHONY: test-server test-server-asan test-server-tsan
test-server: $(BUILT) node_modules/.installed
	@rm -rf build/coverage && mkdir -p build/coverage
	@WAVEJUDGE_TEST_COVERAGE=$(CURDIR)/build/coverage $(NODE_TEST) $(SERVER_TESTS)
	@node tests/support/coverage.mjs build/coverage
TESTS += test-server

# The same tests against a sanitised server. Any report fails them.
test-server-asan test-server-tsan: test-server-%: build/bin-%/wavejudge-server $(BUILT) \
		node_modules/.installed
	@WAVEJUDGE_TEST_SERVER=$< $(NODE_TEST) $(SERVER_TESTS)

.PHONY: bench-idle
bench-idle: built
	@node tests/bench/scale/idle.mjs
BENCHES += bench-idle
