# The catalogue of messages becomes build/generated/messages/AREA.h. See common/message/message.h.

LANGUAGE += -Ibuild/generated

# As an included file it is made before all else, so the headers are there for any target. A fresh
# machine gets Python first, and then runs make again.
build/generated/messages.mk: mk/messages.py common/message/en $(wildcard common/message/en/*.json)
	@python3 -B mk/messages.py write $(@D)/messages && touch $@
ifneq ($(shell command -v python3),)
include build/generated/messages.mk
endif

.PHONY: lint-messages
lint-messages:
	@python3 -B mk/messages.py check
LINTS += lint-messages
