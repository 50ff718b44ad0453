.PHONY: bench-plan
bench-plan: $(BUILD)/istra
	PYTHONPATH=tests/kleine_binckhorst python3 -B tests/bench/plan.py $(BUILD)/istra $(BENCH_FLAGS)
