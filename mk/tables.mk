# What the readers of tables need.

BUILD_PACKAGES += libfast-float-dev libdragonbox-dev

# Debian keeps Dragonbox's headers in a folder named for its version.
INCLUDES += $(addprefix -isystem ,$(wildcard /usr/include/dragonbox-*))
