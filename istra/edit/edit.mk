# Builds the editor's page into the program. `make test-edit` tries the server, and the page in a browser.
PACKAGES += libcivetweb-dev
PROGRAM_LIBRARIES += -lcivetweb
PROGRAM_GENERATED += $(BUILD)/obj/istra/edit/editor_text.o

EDITOR := istra/edit/page
GRID := istra/edit/tabulator

$(BUILD)/generated/editor.js: $(shell find $(EDITOR) istra/report/page -name '*.js') | $(AFTER_SETUP)
	@echo "  GEN $@"
	@esbuild --log-level=warning --bundle --minify-whitespace --target=es2019 $(EDITOR)/main.js --outfile=$@

$(BUILD)/generated/editor_text.c: istra/report/embed_page.py $(BUILD)/generated/editor.js \
        $(wildcard $(EDITOR)/*.html $(EDITOR)/*.css $(GRID)/*) istra/report/page/theme.css
	@echo "  GEN $@"
	@PYTHONPATH=data/example python3 -B $< $(EDITOR)/index.html theme=istra/report/page/theme.css \
	    style=$(EDITOR)/editor.css script=$(BUILD)/generated/editor.js \
	    d3=$(NODE_MODULES)/d3/dist/d3.min.js d3_licence=$(D3_LICENCE) \
	    grid=$(GRID)/tabulator.min.js grid_style=$(GRID)/tabulator.min.css grid_licence=$(GRID)/LICENSE > $@

# The report's script names the text before and after {{data}}. Here all of the page comes before it.
$(BUILD)/obj/istra/edit/editor_text.o: $(BUILD)/generated/editor_text.c
	@mkdir -p $(@D)
	@$(CC) $(PREPROCESS) $(COMPILE) -DPAGE_HEAD=EDITOR_PAGE -DPAGE_TAIL=EDITOR_TAIL -c $< -o $@

.PHONY: lint-editor test-edit
# TESTS=... picks tests by a part of their name.
test-edit: $(BUILD)/istra
	$(call install_packages,chromium chromium-driver python3-selenium fonts-liberation procps)
	ISTRA=$< PYTHONPATH=tests /usr/bin/python3 -B -m unittest discover --start-directory tests/istra/edit \
	    $(addprefix -k ,$(TESTS))

# The editor imports modules of the report, so a change to either page checks both.
lint-page: lint-editor
lint-editor:
	$(call install_packages,eslint node-typescript)
	NODE_PATH=$(NODE_MODULES) eslint --format unix $(EDITOR)
	tsc --project $(EDITOR)
