# The test that holds openapi.yaml to the routes' option tables reads it with libyaml.

TEST_PACKAGES += libyaml-dev
TEST_LIBS += -lyaml
