# Debian's own Python is named because the two optimisers are installed for it alone.
.PHONY: bench-optimize
bench-optimize: $(BUILD)/istra
	$(call install_packages,python3-optuna python3-cmaes)
	OMP_NUM_THREADS=1 /usr/bin/python3 -B tests/bench/optimize.py $(BUILD)/istra $(BUILD)/bench-optimize $(BENCH_FLAGS)
