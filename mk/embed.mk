# Files that are built into the binary and served as they are. Another part adds its own as URL=FILE:
#
#     EMBEDDED += /=src/web/index.html /plot.js=src/web/plot.js
#
# The content type follows from the file's extension (see mk/embed-files). A file that the build itself makes must also
# be made a prerequisite of $(BUILD)/embedded.c.

EMBEDDED += /openapi.yaml=openapi.yaml
DAEMON_OBJECTS += $(BUILD)/embedded.o

# The table holds a hash of each file and is replaced only if it differs, so a change to a file or to the list rebuilds.
.PHONY: embedded-files
$(BUILD)/embedded.c: embedded-files
	@mkdir -p $(@D)
	@mk/embed-files $(EMBEDDED) > $@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

$(BUILD)/embedded.o: $(BUILD)/embedded.c src/server/http/assets.h
	@echo "CC   $<"
	@$(CC) $(C_FLAGS) -c $< -o $@
