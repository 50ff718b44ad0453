# Builds the report's page into the library, with Debian's d3. `make test-report` tries it in two browsers.
PACKAGES += node-d3 esbuild
GENERATED_OBJECTS += $(BUILD)/obj/istra/report/page_text.o
LINT_TARGETS += lint-page

PAGE := istra/report/page
NODE_MODULES ?= /usr/share/nodejs
D3_LICENCE ?= /usr/share/doc/node-d3/copyright

$(BUILD)/generated/page.js: $(shell find $(PAGE) -name '*.js') | $(AFTER_SETUP)
	@echo "  GEN $@"
	@esbuild --log-level=warning --bundle --minify-whitespace --target=es2019 $(PAGE)/main.js --outfile=$@

$(BUILD)/generated/page_text.c: istra/report/embed_page.py $(BUILD)/generated/page.js $(wildcard $(PAGE)/*.html $(PAGE)/*.css)
	@echo "  GEN $@"
	@PYTHONPATH=data/example python3 -B $< $(PAGE)/index.html theme=$(PAGE)/theme.css \
	    style=$(PAGE)/report.css print=$(PAGE)/print.css \
	    script=$(BUILD)/generated/page.js licence=$(D3_LICENCE) d3=$(NODE_MODULES)/d3/dist/d3.min.js \
	    sankey=$(NODE_MODULES)/d3-sankey/dist/d3-sankey.min.js > $@

$(BUILD)/obj/istra/report/page_text.o: $(BUILD)/generated/page_text.c istra/report/page.h
	@mkdir -p $(@D)
	@$(CC) $(PREPROCESS) $(COMPILE) -c $< -o $@

.PHONY: lint-page test-report
# Debian's selenium is for Debian's Python, which need not be the first on the path.
REPORT_BROWSERS ?= chromium firefox
test-report: $(BUILD)/istra
	$(call install_packages,chromium chromium-driver firefox-esr python3-selenium fonts-liberation)
	for browser in $(REPORT_BROWSERS); do \
	    REPORT_BROWSER=$$browser ISTRA=$< PYTHONPATH=tests /usr/bin/python3 -B -m unittest discover \
	        --start-directory tests/istra/report || exit 1; \
	done

lint-page:
	$(call install_packages,eslint node-typescript)
	NODE_PATH=$(NODE_MODULES) eslint --format unix $(PAGE)
	tsc --project $(PAGE)
