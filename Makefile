PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo install lint test test-slow constraints picture

demo: install
	$(BIN)/werflow run

install: .venv/installed

lint: .venv/installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test: lint
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

test-slow: .venv/installed-test
	$(BIN)/pytest -m slow

# Needs Graphviz. `tred` leaves out each arrow that the others imply.
picture: install
	$(BIN)/snakemake --rulegraph --config 'models=[whisper_tiny,caiman]' 'segmentations=[silero,whole]' | tred | \
		dot -Gbgcolor=white -Granksep=0.2 -Nheight=0.3 -Tsvg > docs/rules.svg

# Pins what is installed, without the parts of a version that name a build, such as +cpu.
# torch's CUDA builds choose their own triton.
constraints: .venv/installed-test
	$(BIN)/pip freeze --exclude-editable --exclude triton | sed 's/+.*//' > constraints.txt

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed-test: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[test]'
	touch $@ .venv/installed
