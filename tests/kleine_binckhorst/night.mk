# A real service yard. Its layout and timetable are third-party data, so the test is skipped without ../shared.
.PHONY: test-kleine-binckhorst
TEST_TARGETS += test-kleine-binckhorst

test-kleine-binckhorst: $(BUILD)/istra
	python3 tests/kleine_binckhorst/night.py $<
