# The linters and the formatter for shell and Python. ONLY narrows them, as in mk/c.mk.

SHELL_FILES = $(call tracked,sh) $(if $(ONLY),,.ci/run $(wildcard deploy/debian/p*))
PYTHON_FILES = $(call tracked,py) $(if $(ONLY),,tests/rocm/with-card)
# Triton reads the annotations of a kernel, so the worked solutions cannot carry types.
TYPED_FILES = $(filter-out tests/% kernels/%,$(PYTHON_FILES))

# Debian 12 has no ruff. Its makers also publish it for Node, which is here anyway.
RUFF_PACKAGE := @astral-sh/ruff-wasm-nodejs@0.17.4
ifeq ($(shell command -v ruff),)
RUFF := node mk/ruff.cjs
lint-python format-python: build/ruff/installed
else
RUFF := ruff --quiet
endif
# Not by --prefix, with which npm forgets the system's proxy and certificates.
build/ruff/installed:
	@mkdir -p $(@D) && echo '{}' >$(@D)/package.json && cp .npmrc $(@D)
	@cd $(@D) && npm install --loglevel=error --no-save --ignore-scripts $(RUFF_PACKAGE)
	@touch $@

.PHONY: lint-shell lint-python format-python
lint-shell:
	@$(if $(strip $(SHELL_FILES)),shellcheck --external-sources $(SHELL_FILES))
lint-python:
	@$(if $(PYTHON_FILES),$(RUFF) check $(PYTHON_FILES))
	@$(if $(PYTHON_FILES),$(RUFF) format --check $(PYTHON_FILES))
	@$(if $(TYPED_FILES),mypy --strict --no-error-summary --cache-dir build/mypy $(TYPED_FILES))
format-python:
	@$(if $(PYTHON_FILES),$(RUFF) format $(PYTHON_FILES))
LINTS += lint-shell lint-python
FORMATS += format-python
