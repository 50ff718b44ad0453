# make bench: speed beside the peers, by example and by command; then growth, and a signalled line beside SUMO.
# BENCH=peers runs one part.
BENCH ?= peers untuned examples commands growth signals
BENCH_PACKAGES := g++ time libsystemc-dev python3-simpy3 sumo

.PHONY: bench bench-setup
bench-setup:
	$(call install_packages,$(BENCH_PACKAGES))

$(BUILD)/bench/hand_loop: tests/bench/hand_loop.c | $(AFTER_SETUP)
	@mkdir -p $(@D)
	$(CC) -O2 $< $(shell pkg-config --libs gsl) -o $@

$(BUILD)/bench/peer_systemc: tests/bench/peer_systemc.cpp | bench-setup
	@mkdir -p $(@D)
	$(CXX) -O2 -std=c++17 -Wall -Wextra $< -lsystemc -o $@

bench: $(BUILD)/istra $(BUILD)/bench/hand_loop $(BUILD)/bench/peer_systemc | bench-setup
	python3 -B tests/bench/speed.py $(BUILD) $(BENCH)
	$(if $(filter growth,$(BENCH)),python3 -B tests/bench/growth.py $(BUILD)/istra)
