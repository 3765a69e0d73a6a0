"""Times fitd through HTTP beside its peers. docs/performance.md gives the method."""
