PYTHON ?= python3
BIN := .venv/bin
# MkDocs 2 has no plugins, so pyproject.toml pins MkDocs 1; Material need not say so each time.
export NO_MKDOCS_2_WARNING := 1

.PHONY: serve build pdf homework test test-release lint record confirm anchors bench pins

serve: .venv/site.done
	$(BIN)/mkdocs serve

build: .venv/site.done
	$(BIN)/mkdocs build --strict

pdf: .venv/site.done .venv/pdf.done
	REGNOTES_PDF=true $(BIN)/mkdocs build --strict

# make homework CHAPTERS="2 3" LANG=ko SEED="a secret phrase" CLASS=list.csv (or COUNT=40)
# The values reach the command through the environment, so neither make nor the shell reads them.
HOMEWORK := CHAPTERS LANG SEED CLASS COUNT TITLE OUT
TYPED := $(foreach name,$(HOMEWORK),$(if $(findstring command,$(origin $(name))),$(name)))
$(foreach name,$(TYPED),$(eval unexport $(name))$(eval export HOMEWORK_$(name) := $$(value $(name))))
option = $(if $(filter $(1),$(TYPED)),--$(2)="$$HOMEWORK_$(1)")
homework: .venv/site.done .venv/pdf.done
	@$(BIN)/python -m regnotes_site.homework "$$HOMEWORK_CHAPTERS" $(call option,LANG,lang) \
		$(call option,SEED,seed) $(call option,CLASS,class) $(call option,COUNT,count) \
		$(call option,TITLE,title) $(call option,OUT,out)

test: .venv/dev.done
	$(BIN)/pytest -n auto --dist worksteal -m "not slow"

# Slow, and needs the network: new environments, every notebook, the PDFs, two clean builds.
test-release: .venv/dev.done
	$(BIN)/pytest -n auto --dist worksteal -m slow
	$(BIN)/pytest -n auto --dist loadfile tests/release

lint: .venv/dev.done
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

record: .venv/site.done
	$(BIN)/python -m regnotes_site.r_records

confirm: .venv/site.done
	$(BIN)/python -m regnotes_site.confirm

anchors: build
	$(BIN)/python -m tests.published

# Needs R, Chromium and a quiet machine. The book's Speed page is made from the record.
bench: .venv/bench.done
	@echo "Measuring into .venv/measured.txt, for about half an hour"
	$(BIN)/python -m benchmarks.fits > .venv/measured.txt
	$(BIN)/python -m benchmarks.site >> .venv/measured.txt
	tee docs/reference/speed/measured.txt < .venv/measured.txt

pins: .venv/dev.done
	$(BIN)/uv pip compile -q pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate -o constraints.txt

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11+ is needed: try make PYTHON=python3.12")'
	@echo "Creating a virtual environment in .venv"
	$(PYTHON) -m venv .venv

.venv/%.done: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	@echo "Installing regnotes[$*] at the pinned versions. The first time takes a minute or two."
	$(BIN)/python -m pip install -q --disable-pip-version-check -c constraints.txt -e ".[$*]"
	@touch $@
